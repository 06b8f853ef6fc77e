/* The peers for residue symbols: out = the Jacobi symbol of a, which has n words, modulo m. */
#include "peers/gmp.c"

CT_ENTRY(ct_gmp_jacobi, residue_ring, ring)
{
    mpz_t views[2];
    *out = mpz_jacobi(ct_view(views[0], a, n), ct_view(views[1], ring->modulus, ring->words));
    return CT_OK;
}

/* The textbook algorithm on GMP's basic functions. */
CT_ENTRY(ct_plain_jacobi, residue_ring, ring)
{
    mpz_t view, x, y;
    int sign = 1;
    mpz_init_set(x, ct_view(view, a, n));
    mpz_init_set(y, ct_view(view, ring->modulus, ring->words));
    for (mpz_tdiv_r(x, x, y); mpz_sgn(x); mpz_tdiv_r(x, x, y)) {
        const mp_bitcnt_t twos = mpz_scan1(x, 0);
        const int low = mpz_getlimbn(y, 0) % 8;
        mpz_tdiv_q_2exp(x, x, twos);
        if (twos % 2 && (low == 3 || low == 5))
            sign = -sign;
        if (low % 4 == 3 && mpz_getlimbn(x, 0) % 4 == 3)
            sign = -sign;
        mpz_swap(x, y);
    }
    *out = mpz_cmp_ui(y, 1) ? 0 : sign;
    mpz_clears(x, y, NULL);
    return CT_OK;
}
