/* The algorithms of Monnerat, Oswald and Vaudenay, "Optimization of the MOVA Undeniable Signature
 * Scheme", Section 4. Each destroys a and b, counts its reductions or subtractions, and returns the
 * exponent of the symbol of a modulo b, or NOT_COPRIME. b is prime to the ramified prime. */
#include "characters/ring.h"

/* Algorithm 1. */
static int basic(scratch *work, quadratic *a, quadratic *b, uint64_t *iterations)
{
    int t = 0;
    for (parts of_b = split(work, b); !is_one(b); swap(a, b)) {
        reduce(work, a, b);
        ++*iterations;
        if (is_zero(a))
            return NOT_COPRIME;
        const parts of_a = split(work, a);
        t = (t + supplement(of_a, of_b) + reciprocity(of_a, of_b)) % ORDER;
        of_b = of_a;
    }
    return t;
}

/* The norm, from the eight leading bits of each coordinate. */
static void set_approximate_norm(scratch *work, mpz_t r, const quadratic *z)
{
    long lead[2], shift[2];
    for (int i = 0; i < 2; i++) {
        mpz_srcptr c = i ? z->y : z->x;
        const long bits = mpz_sizeinbase(c, 2);
        shift[i] = bits > 8 ? bits - 8 : 0;
        mpz_tdiv_q_2exp(work->other, c, shift[i]);
        lead[i] = mpz_get_si(work->other);
    }
    mpz_set_ui(r, 0);
    for (int term = 0; term < 2 + EISENSTEIN; term++) { /* x^2, y^2 and -xy */
        const int i = term % 2, j = term > 0;
        mpz_set_si(work->other, (term == 2 ? -1 : 1) * lead[i] * lead[j]);
        mpz_mul_2exp(work->other, work->other, shift[i] + shift[j]);
        mpz_add(r, r, work->other);
    }
}

/* Algorithm 2; the mixed algorithm reduces a first. */
static int damgard_frandsen(scratch *work, quadratic *a, quadratic *b, uint64_t *iterations,
                            bool approximate, bool mixed)
{
    parts of_b = split(work, b);
    if (is_one(b))
        return 0;
    if (mixed)
        reduce(work, a, b);
    if (is_zero(a))
        return NOT_COPRIME;
    mpz_ptr norm_a = work->quotient.x, norm_b = work->quotient.y;
    approximate ? set_approximate_norm(work, norm_b, b) : set_norm(norm_b, b);
    for (int t = 0;; ++*iterations) {
        const parts of_a = split(work, a);
        t = (t + supplement(of_a, of_b)) % ORDER;
        approximate ? set_approximate_norm(work, norm_a, a) : set_norm(norm_a, a);
        if (mpz_cmp(norm_a, norm_b) < 0) {
            t = (t + reciprocity(of_a, of_b)) % ORDER;
            swap(a, b);
            mpz_swap(norm_a, norm_b);
            of_b = of_a;
        }
        mpz_sub(a->x, a->x, b->x);
        mpz_sub(a->y, a->y, b->y);
        if (is_zero(a))
            return is_one(b) ? t : NOT_COPRIME;
    }
}
