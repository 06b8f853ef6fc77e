/* F_p as generated formulas see it, on top of limbs.h, spread.h or words.h.
 * An fp holds xR for the residue x, and an fpw holds xR^2, in each of CT_LANES lanes. */
#include "common.h"

typedef struct {
    ct_modulus modulus;
    fp r_squared;
    fp constant[CT_CONSTANTS + 1]; /* one spare: C has no empty arrays */
    fpw wide_constant[CT_CONSTANTS + 1];
} ct_field;

CT_CALLED void fp_product(fp *r, const fp *a, const fp *b, const ct_field *field)
{
    fpw product;
    fpw_mul(&product, a, b, &field->modulus);
    fp_reduce(r, &product, &field->modulus);
}

/* Fill r[0], ..., r[count - 1] from count * CT_LANES stored residues; return their end. */
CT_CALLED const uint64_t *fp_load(fp *r, const uint64_t *a, int count, const ct_field *field)
{
    const int words = field->modulus.words;
    for (int i = 0; i < count; i++, a += CT_LANES * words) {
        fp_unpack(r + i, a, words, &field->modulus);
        fp_product(r + i, r + i, &field->r_squared, field);
    }
    return a;
}

/* The inverse of fp_load. */
CT_CALLED void fp_store(uint64_t *r, const fp *a, int count, const ct_field *field)
{
    for (int i = 0; i < count; i++, r += CT_LANES * field->modulus.words) {
        fpw wide;
        fp plain;
        fpw_widen(&wide, a + i, &field->modulus);
        fp_reduce(&plain, &wide, &field->modulus);
        fp_pack(r, &plain, &field->modulus);
    }
}

/* The parameters are: the number of words of p; p; R^2 mod p; the formulas' constants. */
CT_CALLED void ct_field_init(ct_field *field, const uint64_t *parameters)
{
    const int words = (int) *parameters++;
    ct_modulus_init(&field->modulus, parameters, words);
    fp_unpack(&field->r_squared, parameters + words, 0, &field->modulus);
    fp_load(field->constant, parameters + 2 * words, CT_CONSTANTS, field);
    for (int i = 0; i < CT_CONSTANTS; i++) {
        fp scaled;
        fp_product(&scaled, field->constant + i, &field->r_squared, field);
        fpw_widen(field->wide_constant + i, &scaled, &field->modulus);
    }
}
