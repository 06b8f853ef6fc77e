/* The operations of words.h for any size, on GMP's low-level functions, which FLINT builds on.
 * With CT_MONTGOMERY, R = 2^(64N) and p is odd; without, R = 1 and p may be 2. */
#include "multiprecision.h"
#include "prime_field/words.h"

/* Bring high + 2^(64N) carry from [0, 2p) into [0, p). */
CT_INLINE void correct_sum(uint64_t *high, mp_limb_t carry, const ct_modulus *m)
{
    if (carry || mpn_cmp(MPN(high), MPN(m->stored), CT_LIMBS) >= 0)
        mpn_sub_n(MPN(high), MPN(high), MPN(m->stored), CT_LIMBS);
}

CT_INLINE void correct_difference(uint64_t *high, mp_limb_t borrow, const ct_modulus *m)
{
    if (borrow)
        mpn_add_n(MPN(high), MPN(high), MPN(m->stored), CT_LIMBS);
}

CT_CALLED void fp_add(fp *r, const fp *a, const fp *b, const ct_modulus *m)
{
    correct_sum(r->word, mpn_add_n(MPN(r), MPN(a), MPN(b), CT_LIMBS), m);
}

CT_CALLED void fp_sub(fp *r, const fp *a, const fp *b, const ct_modulus *m)
{
    correct_difference(r->word, mpn_sub_n(MPN(r), MPN(a), MPN(b), CT_LIMBS), m);
}

CT_CALLED void fpw_add(fpw *r, const fpw *a, const fpw *b, const ct_modulus *m)
{
    correct_sum(r->word + CT_LIMBS, mpn_add_n(MPN(r), MPN(a), MPN(b), 2 * CT_LIMBS), m);
}

CT_CALLED void fpw_sub(fpw *r, const fpw *a, const fpw *b, const ct_modulus *m)
{
    correct_difference(r->word + CT_LIMBS, mpn_sub_n(MPN(r), MPN(a), MPN(b), 2 * CT_LIMBS), m);
}

CT_INLINE void fpw_mul(fpw *r, const fp *a, const fp *b, CT_UNUSED const ct_modulus *m)
{
    mpn_mul_n(MPN(r), MPN(a), MPN(b), CT_LIMBS);
}

CT_INLINE void fpw_square(fpw *r, const fp *a, CT_UNUSED const ct_modulus *m)
{
    mpn_sqr(MPN(r), MPN(a), CT_LIMBS);
}

/* r = c/R modulo p. */
CT_CALLED void fp_reduce(fp *r, const fpw *c, const ct_modulus *m)
{
#ifdef CT_MONTGOMERY
    /* Row i clears word i, which then keeps that row's carry until the final sum. */
    fpw t = *c;
    for (int i = 0; i < CT_LIMBS; i++)
        t.word[i] = mpn_addmul_1(MPN(t.word + i), MPN(m->stored), CT_LIMBS, t.word[i] * m->inverse);
    correct_sum(r->word, mpn_add_n(MPN(r), MPN(t.word + CT_LIMBS), MPN(t.word), CT_LIMBS), m);
#else
    mp_limb_t quotient[CT_LIMBS + 1];
    mpn_tdiv_qr(quotient, MPN(r), 0, MPN(c), 2 * CT_LIMBS, MPN(m->stored), CT_LIMBS);
#endif
}
