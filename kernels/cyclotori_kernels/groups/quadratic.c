/* T_2: a generated group that can also raise to a power by a Lucas ladder on the trace.
 * It needs the further routines trace(r, a), trace_identity(r), trace_step and
 * recover(r, a, traces). */
#include "groups/generated.c"
#include "lucas_ladder.h"

/* out = a^b, where b has n words. */
CT_ENTRY(ct_lucas_power, generated_group, self)
{
    const ct_field *field = &self->field;
    fp base[2], v, pair[2];
    fp_load(base, a, 2, field);
    trace(&v, base, field);
    trace_identity(pair, field);
    pair[1] = v;
    lucas_ladder(pair, &v, b, ct_bit_length(b, n), field);

    /* recover divides by zero just for a = 1 or -1. The dividend is zero then, and so is the
     * quotient that fp_invert's convention gives: the result is right, and the status idle. */
    recover(base, base, pair, field);
    fp_store(out, base, 2, field);
    return CT_OK;
}
