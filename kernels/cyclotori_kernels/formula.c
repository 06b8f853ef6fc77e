/* One generated routine, `formula`, with CT_INPUTS inputs and CT_OUTPUTS outputs. */
#include "prime_field/context.h"

/* out = formula(a), on stored residues. The formula itself runs n times, so that a timing can
 * leave out the conversions. */
CT_ENTRY(ct_evaluate, ct_field, field)
{
    fp inputs[CT_INPUTS + 1], outputs[CT_OUTPUTS + 1];
    int status = CT_OK;
    fp_load(inputs, a, CT_INPUTS, field);
    do {
        __asm__ volatile("" : : "r"(inputs), "r"(outputs) : "memory");
        status |= formula(outputs, inputs, field);
    } while (--n > 0);
    fp_store(out, outputs, CT_OUTPUTS, field);
    return status;
}
