/* The peer for one product modulo an odd integer: GMP's product, and the Montgomery reduction that
 * mpz_powm uses. GMP exports that function, but does not declare it. */
#include "peers/gmp.c"

mp_limb_t __gmpn_redc_1(mp_ptr, mp_ptr, mp_srcptr, mp_size_t, mp_limb_t);

/* out = a (b/R)^n modulo m, though perhaps not below m; R is 2^64 to the number of words. */
CT_ENTRY(ct_montgomery, residue_ring, ring)
{
    const int words = ring->words;
    const mp_limb_t inverse = -ct_word_inverse(ring->modulus[0]);
    mp_limb_t product[2 * words];
    memcpy(out, a, words * sizeof *a);
    for (int i = 0; i < n; i++) {
        mpn_mul_n(product, MPN(out), MPN(b), words);
        if (__gmpn_redc_1(MPN(out), product, MPN(ring->modulus), words, inverse))
            mpn_sub_n(MPN(out), MPN(out), MPN(ring->modulus), words);
    }
    return CT_OK;
}
