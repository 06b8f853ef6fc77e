/* F_p[X]/(1 + X + ... + X^(L-1)) for an odd p below 2^32 and a prime L = CT_LENGTH, in AVX2.
 *
 * A working element is L balanced residues, standing for a polynomial modulo X^L - 1. A product is
 * then a cyclic convolution, and Frobenius a permutation. */
#include "groups/group.h"
#include "groups/residues32.h"

#define DEGREE (CT_LENGTH - 1)

/* Entry j holds coefficient j mod L. */
typedef struct {
    int32_t exact[ROW];
    float rough[ROW];
} element;

typedef struct {
    ct_group group;
    modulus32 modulus;
    uint8_t source[DEGREE][ROW]; /* Frobenius^k takes coefficient source[k][j] to j */
} convolution;

CT_INLINE const modulus32 *modulus_of(const ct_group *group)
{
    return &((const convolution *) group)->modulus;
}

CT_INLINE void circulant(toeplitz *r, const int32_t *coefficients)
{
    CT_UNROLL for (int shift = 0; shift <= CT_LENGTH; shift += CT_LENGTH)
        CT_UNROLL for (int j = 0; j < ROW; j += 8)
            store_eight(r->exact + shift + j, r->rough + shift + j, load_eight(coefficients + j));
}

static void group_multiply(void *accumulator, const void *factor, const ct_group *group)
{
    element *a = accumulator;
    apply_toeplitz(a->exact, a->rough, 0, factor, modulus_of(group));
}

static void group_square(void *a, const ct_group *group)
{
    _Alignas(CT_ALIGNMENT) toeplitz same;
    circulant(&same, ((const element *) a)->exact);
    group_multiply(a, &same, group);
}

static void group_prepare(void *factor, const void *a, int k, const ct_group *group)
{
    const uint8_t *source = ((const convolution *) group)->source[k];
    const int32_t *exact = ((const element *) a)->exact;
    int32_t permuted[ROW];
    if (k > 0) {
        CT_UNROLL for (int j = 0; j < ROW; j++)
            permuted[j] = exact[source[j]];
        exact = permuted;
    }
    circulant(factor, exact);
}

static void group_load(void *target, const uint64_t *a, const ct_group *group)
{
    element *r = target;
    CT_UNROLL for (int j = 0; j < ROW; j++) {
        r->exact[j] = j % CT_LENGTH < DEGREE ? balanced(a[j % CT_LENGTH], modulus_of(group)) : 0;
        r->rough[j] = (float) r->exact[j];
    }
}

static void group_store(uint64_t *r, const void *a, const ct_group *group)
{
    const int32_t *exact = ((const element *) a)->exact;
    const modulus32 modulus = *modulus_of(group);
    CT_UNROLL for (int j = 0; j < DEGREE; j++)
        r[j] = nonnegative((int64_t) exact[j] - exact[DEGREE], &modulus);
}

/* The one parameter is p. */
CT_EXPORT void *ct_new(const uint64_t *parameters)
{
    const uint64_t p = parameters[0];
    convolution *self = ct_allocate(sizeof *self);
    if (!self)
        return NULL;
    self->group = CT_GROUP(DEGREE, DEGREE, sizeof(element), sizeof(toeplitz));
    self->modulus = modulus32_for(p);
    for (uint64_t k = 0, power = 1; k < DEGREE; k++, power = power * p % CT_LENGTH) {
        for (int j = 0; j < CT_LENGTH; j++)
            self->source[k][j * power % CT_LENGTH] = (uint8_t) j;
        for (int j = CT_LENGTH; j < ROW; j++)
            self->source[k][j] = self->source[k][j % CT_LENGTH];
    }
    return self;
}

CT_EXPORT void ct_free(void *self)
{
    free(self);
}
