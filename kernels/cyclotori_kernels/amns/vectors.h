/* Vectors of an adapted modular number system, and Algorithms 1 and 2 of El Mrabet and Gama,
 * "Efficient Multiplication over Extension Fields". Nothing here runs in constant time.
 *
 * The shape is given by macros:
 *     DEGREE     n, the length of a vector
 *     MODULUS    an initialiser for the n lower coefficients of the monic polynomial E
 *     PHI_BITS   phi = 2^PHI_BITS, at most 2^64
 *     CENTRED    1 if the quotient lies in [-phi/2, phi/2), and 0 if in [0, phi)
 *
 * A vector stands for its value at gamma modulo p, and is reduced if each coefficient is below
 * rho in absolute value. The audit shows that operands fit 64 signed bits, and that each c + QB
 * is below rho phi <= 2^127. Sums on the way there are unsigned, so they may wrap. */
#include "common.h"

typedef struct {
    int64_t c[DEGREE];
} amns_vector;

typedef struct {
    ct_u128 c[DEGREE];
} amns_wide;

typedef struct {
    int64_t columns[DEGREE][DEGREE];  /* those of the basis B */
    uint64_t inverse[DEGREE][DEGREE]; /* the rows of -1/B modulo phi */
    amns_vector phi_squared;          /* reduced, with that value */
} amns_system;

#if DEGREE <= 12
#define AMNS_UNROLL CT_UNROLL
#else
#define AMNS_UNROLL _Pragma("GCC unroll 4")
#endif

/* r = a b modulo E. */
CT_INLINE void amns_convolve(amns_wide *r, const amns_vector *a, const amns_vector *b)
{
    static const int64_t modulus[DEGREE] = MODULUS;
    ct_u128 full[2 * DEGREE - 1];
    AMNS_UNROLL
    for (int k = 0; k < 2 * DEGREE - 1; k++) {
        const int first = k < DEGREE ? 0 : k - DEGREE + 1, last = k < DEGREE ? k : DEGREE - 1;
        ct_u128 sum = 0;
        AMNS_UNROLL
        for (int i = first; i <= last; i++)
            sum += (ct_i128) a->c[i] * b->c[k - i];
        full[k] = sum;
    }
    AMNS_UNROLL
    for (int k = DEGREE - 2; k >= 0; k--) {
        CT_UNROLL /* so that the zeros of E cost nothing */
        for (int i = 0; i < DEGREE; i++)
            full[k + i] -= full[k + DEGREE] * (ct_u128) modulus[i];
    }
    AMNS_UNROLL
    for (int k = 0; k < DEGREE; k++)
        r->c[k] = full[k];
}

/* Algorithm 1: r = (c + QB)/phi, where Q = -c/B modulo phi. */
CT_INLINE void amns_reduce(const amns_system *system, amns_vector *r, const amns_wide *c)
{
    enum { SPARE_BITS = 64 - PHI_BITS };
    uint64_t quotient[DEGREE] = {0};
    AMNS_UNROLL
    for (int i = 0; i < DEGREE; i++)
        for (int j = 0; j < DEGREE; j++)
            quotient[j] += (uint64_t) c->c[i] * system->inverse[i][j];
    for (int j = 0; j < DEGREE; j++) {
        const uint64_t top = quotient[j] << SPARE_BITS;
        quotient[j] = CENTRED ? (uint64_t) ((int64_t) top >> SPARE_BITS) : top >> SPARE_BITS;
    }
    AMNS_UNROLL
    for (int j = 0; j < DEGREE; j++) {
        ct_u128 sum = c->c[j];
        AMNS_UNROLL
        for (int i = 0; i < DEGREE; i++) {
            const ct_i128 q = CENTRED ? (ct_i128) (int64_t) quotient[i] : (ct_i128) quotient[i];
            sum += q * system->columns[j][i];
        }
        r->c[j] = (int64_t) (sum >> PHI_BITS);
    }
}

/* Algorithm 2: r is reduced, with the value a b/phi. It may equal a or b. */
CT_CALLED void amns_product(const amns_system *system, amns_vector *r, const amns_vector *a,
                            const amns_vector *b)
{
    amns_wide c;
    amns_convolve(&c, a, b);
    amns_reduce(system, r, &c);
}

/* r is reduced, with the value c/phi. */
CT_CALLED void amns_narrow(const amns_system *system, amns_vector *r, const amns_wide *c)
{
    amns_reduce(system, r, c);
}

/* r is reduced, with the value a + sign b, for any two operands of a product. The sum is no
 * larger than a product, so it may be divided by phi; the product with phi^2 undoes that. */
CT_INLINE void amns_reduced_sum(const amns_system *system, amns_vector *r, const amns_vector *a,
                                const amns_vector *b, int sign)
{
    amns_wide sum;
    for (int i = 0; i < DEGREE; i++)
        sum.c[i] = (ct_i128) a->c[i] + (ct_i128) sign * b->c[i];
    amns_narrow(system, r, &sum);
    amns_product(system, r, r, &system->phi_squared);
}
