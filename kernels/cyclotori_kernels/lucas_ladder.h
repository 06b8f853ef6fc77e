/* The Lucas ladder, on the generated routines trace_double(r, x) and trace_add(r, x, y, x/y). */
#include "common.h"

/* From the traces of h and hg to those of h' and h'g, where h' = h^(2^bits) g^t, t is the low
 * `bits` bits of e, and v is the trace of g. */
CT_CALLED void lucas_ladder(fp pair[2], const fp *v, const uint64_t *e, int bits,
                            const ct_field *field)
{
    while (bits-- > 0) {
        const int bit = e[bits / 64] >> bits % 64 & 1;
        trace_add(pair + !bit, pair, pair + 1, v, field);
        trace_double(pair + bit, pair + bit, field);
    }
}
