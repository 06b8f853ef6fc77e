/* The peer for the integers modulo m: GMP. */
#include "multiprecision.h"

typedef struct {
    int words;
    uint64_t modulus[];
} residue_ring;

/* The parameters are the number of words of m, and m. */
CT_EXPORT void *ct_new(const uint64_t *parameters)
{
    residue_ring *ring = malloc(sizeof *ring + parameters[0] * sizeof *parameters);
    if (ring) {
        ring->words = (int) parameters[0];
        memcpy(ring->modulus, parameters + 1, ring->words * sizeof *parameters);
    }
    return ring;
}

CT_EXPORT void ct_free(void *ring)
{
    free(ring);
}

/* out = a^b by mpz_powm, where b has n words. */
CT_ENTRY(ct_power, residue_ring, ring)
{
    mpz_t views[3], power;
    mpz_init(power);
    mpz_powm(power, ct_view(views[0], a, ring->words), ct_view(views[1], b, n),
             ct_view(views[2], ring->modulus, ring->words));
    ct_set_words(out, ring->words, power);
    mpz_clear(power);
    return CT_OK;
}

/* out = a^(2^n) if b is NULL, else a b^n, one product and one division at a time. */
CT_ENTRY(ct_repeat, residue_ring, ring)
{
    const int words = ring->words;
    mp_limb_t product[2 * words], quotient[words + 1];
    memcpy(out, a, words * sizeof *a);
    for (int i = 0; i < n; i++) {
        if (b)
            mpn_mul_n(product, MPN(out), MPN(b), words);
        else
            mpn_sqr(product, MPN(out), words);
        mpn_tdiv_qr(quotient, MPN(out), 0, product, 2 * words, MPN(ring->modulus), words);
    }
    return CT_OK;
}
