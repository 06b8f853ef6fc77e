/* The Lucas ladder, on the generated routine trace_step(r, x, y, x/y), which gives the traces of
 * x^2 and xy. */
#include "common.h"

/* From the traces of h and hg to those of h' and h'g, where h' = h^(2^bits) g^t, t is the low
 * `bits` bits of e, and v is the trace of g. */
CT_CALLED void lucas_ladder(fp pair[2], const fp *v, const uint64_t *e, int bits,
                            const ct_field *field)
{
    int reversed = 0; /* a step on a set bit leaves the pair in the other order */
    while (bits-- > 0) {
        const int bit = e[bits / 64] >> bits % 64 & 1, squared = bit ^ reversed;
        trace_step(pair, pair + squared, pair + !squared, v, field);
        reversed = bit;
    }
    if (reversed) {
        const fp first = pair[0];
        pair[0] = pair[1];
        pair[1] = first;
    }
}
