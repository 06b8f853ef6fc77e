/* Inversion in F_p, by GMP. One lane only. */
#include "multiprecision.h"

/* r = 1/a. If a = 0, set r = 0 and return CT_DIVISION_BY_ZERO. r may equal a. */
CT_CALLED int fp_invert(fp *r, const fp *a, const ct_field *field)
{
    const int words = field->modulus.words;
    uint64_t stored[CT_MAX_WORDS];
    mpz_t x, p, inverse;
    fp_store(stored, a, 1, field);
    mpz_init(inverse);
    bool exists = mpz_invert(inverse, ct_view(x, stored, words),
                             ct_view(p, field->modulus.stored, words));
    if (exists)
        ct_set_words(stored, words, inverse);
    mpz_clear(inverse);
    fp_load(r, stored, 1, field);
    return exists ? CT_OK : CT_DIVISION_BY_ZERO;
}
