/* F_p[X]/(X^N - X - c) for an odd p below 2^32, N = CT_LENGTH and 0 < c < 2^17, in AVX2.
 *
 * The basis is X, ..., X^(N-1), c. If b has the coordinates t_1, ..., t_N in it, then bX^i has
 * t_(1-i), ..., t_(N-i), where t_m = c t_(m+N) + t_(m+N-1). So multiplying by b is a Toeplitz matrix
 * that takes coordinates in the power basis to coordinates in ours. Frobenius is a full matrix. */
#include "groups/group.h"
#include "groups/residues32.h"

/* Our coordinates start at FIRST, so that they are aligned. The entry before them is c times the
 * last one: from there on, the same entries are the coordinates in the power basis. */
#define FIRST 8

typedef struct {
    int32_t exact[FIRST + ROW];
    float rough[FIRST + ROW];
} element;

typedef struct {
    ct_group group;
    modulus32 modulus;
    int32_t c;
    _Alignas(CT_ALIGNMENT) int32_t frobenius[(CT_LENGTH - 1) * CT_LENGTH * ROW + 1];
} trinomial;

CT_INLINE void set_constant_term(element *a, const trinomial *self)
{
    /* Below 2^48, so the rounding is exact as in reduce_eight. */
    const int64_t product = (int64_t) self->c * a->exact[FIRST + CT_LENGTH - 1];
    const double q = __builtin_fma((double) product, self->modulus.inverse, DOUBLE_ROUNDER);
    a->exact[FIRST - 1] = (int32_t) (product - (int64_t) (q - DOUBLE_ROUNDER) * (int64_t) self->modulus.p);
    a->rough[FIRST - 1] = (float) a->exact[FIRST - 1];
}

/* t[0], ..., t[ROW - 1] are the coordinates and what follows them. */
CT_INLINE void multiplication_matrix(toeplitz *r, const int32_t *t, const trinomial *self)
{
    const __m256i c = _mm256_set1_epi32(self->c), one = _mm256_set1_epi32(1);
    __m256i earlier = _mm256_setzero_si256();
    CT_UNROLL for (int j = 0; j < ROW; j += 8) {
        /* Each odd entry follows the even one in its lane, and each even one the lane before. */
        const __m256i even = load_eight(t + j), odd = _mm256_srli_epi64(even, 32);
        const __m256i rotated = _mm256_permute4x64_epi64(odd, _MM_SHUFFLE(2, 1, 0, 3));
        const __m256i before_even = _mm256_blend_epi32(rotated, earlier, 0x03);
        lanes sums[2] = {(lanes) _mm256_mul_epi32(before_even, one) + DOUBLE_ROUNDER_BITS,
                         (lanes) _mm256_mul_epi32(even, one) + DOUBLE_ROUNDER_BITS};
        add_products(sums, even, c);
        add_products(sums + 1, odd, c);
        store_eight(r->exact + j, r->rough + j, reduce_eight(sums, &self->modulus));
        earlier = rotated;
    }
    CT_UNROLL for (int j = 0; j < ROW; j += 8)
        store_eight(r->exact + CT_LENGTH + j, r->rough + CT_LENGTH + j, load_eight(t + j));
}

static void group_multiply(void *accumulator, const void *factor, const ct_group *group)
{
    const trinomial *self = (const trinomial *) group;
    element *a = accumulator;
    apply_toeplitz(a->exact + FIRST - 1, a->rough + FIRST - 1, 1, factor, &self->modulus);
    set_constant_term(a, self);
}

static void group_prepare(void *factor, const void *source, int k, const ct_group *group)
{
    const trinomial *self = (const trinomial *) group;
    const element *a = source;
    const int32_t *t = a->exact + FIRST;
    _Alignas(32) int32_t conjugate[ROW];
    if (k > 0) {
        const int32_t *matrix = self->frobenius + (k - 1) * CT_LENGTH * ROW;
        apply_matrix(conjugate, matrix, t, a->rough + FIRST, &self->modulus);
        t = conjugate;
    }
    multiplication_matrix(factor, t, self);
}

static void group_square(void *a, const ct_group *group)
{
    _Alignas(CT_ALIGNMENT) toeplitz same;
    group_prepare(&same, a, 0, group);
    group_multiply(a, &same, group);
}

static void group_load(void *target, const uint64_t *a, const ct_group *group)
{
    const trinomial *self = (const trinomial *) group;
    element *r = memset(target, 0, sizeof *r);
    CT_UNROLL for (int j = 0; j < CT_LENGTH; j++) {
        r->exact[FIRST + j] = balanced(a[j], &self->modulus);
        r->rough[FIRST + j] = (float) r->exact[FIRST + j];
    }
    set_constant_term(r, self);
}

static void group_store(uint64_t *r, const void *a, const ct_group *group)
{
    const modulus32 modulus = ((const trinomial *) group)->modulus;
    CT_UNROLL for (int j = 0; j < CT_LENGTH; j++)
        r[j] = nonnegative(((const element *) a)->exact[FIRST + j], &modulus);
}

/* The parameters are p, c, and for each 0 < k < N the images of the basis under Frobenius^k. */
CT_EXPORT void *ct_new(const uint64_t *parameters)
{
    trinomial *self = ct_allocate(sizeof *self);
    if (!self)
        return NULL;
    self->group = CT_GROUP(CT_LENGTH, CT_LENGTH, sizeof(element), sizeof(toeplitz));
    self->group.costly_prepare = true;
    self->modulus = modulus32_for(*parameters++);
    self->c = (int32_t) *parameters++;
    for (int column = 0; column < (CT_LENGTH - 1) * CT_LENGTH; column++)
        for (int j = 0; j < CT_LENGTH; j++)
            self->frobenius[column * ROW + j] = balanced(*parameters++, &self->modulus);
    return self;
}

CT_EXPORT void ct_free(void *self)
{
    free(self);
}
