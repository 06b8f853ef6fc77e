/* The search of Stam and Lenstra, Section 2.41, for T_6: first l, then p. It is here so that key
 * generation can be timed in C; find_subgroup is the search that users call. */
#include "multiprecision.h"

typedef struct {
    uint64_t bits;    /* of both p and l */
    uint64_t modulus; /* p = 2 modulo this */
} search;

CT_EXPORT void *ct_new(const uint64_t *parameters)
{
    search *self = malloc(sizeof *self);
    if (self)
        *self = (search) {parameters[0], parameters[1]};
    return self;
}

CT_EXPORT void ct_free(void *self)
{
    free(self);
}

/* A primitive cube root of unity modulo the prime l = 1 mod 3. */
static void cube_root_of_unity(mpz_t root, const mpz_t l)
{
    mpz_t third;
    mpz_init(third);
    mpz_tdiv_q_ui(third, l, 3);
    for (unsigned long base = 2; base == 2 || mpz_cmp_ui(root, 1) == 0; base++) {
        mpz_set_ui(root, base);
        mpz_powm(root, root, third, l);
    }
    mpz_clear(third);
}

/* Raise p by multiples of l until it is a prime of the right size and class, or too long. */
static bool lift_to_prime(mpz_t p, const mpz_t l, const search *self)
{
    for (; mpz_sizeinbase(p, 2) <= self->bits; mpz_add(p, p, l))
        if (mpz_sizeinbase(p, 2) == self->bits && mpz_fdiv_ui(p, self->modulus) == 2
            && mpz_probab_prime_p(p, 1))
            return true;
    return false;
}

/* out = (p, l), n words each, for the first l after a that has such a p. */
CT_ENTRY(ct_search, search, self)
{
    mpz_t view, l, root, p;
    mpz_inits(l, root, p, NULL);
    mpz_set(l, ct_view(view, a, n));
    for (;;) {
        mpz_nextprime(l, l);
        if (mpz_fdiv_ui(l, 3) != 1)
            continue;
        cube_root_of_unity(root, l); /* the roots of Phi_6 are 1 + root and -root */
        mpz_add_ui(p, root, 1);
        if (lift_to_prime(p, l, self))
            break;
        mpz_sub(p, l, root);
        if (lift_to_prime(p, l, self))
            break;
    }
    ct_set_words(out, n, p);
    ct_set_words(out + n, n, l);
    mpz_clears(l, root, p, NULL);
    return CT_OK;
}
