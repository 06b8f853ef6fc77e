/* The multiplicative group of any F_p[X]/(f), on FLINT. All forms of an element are the stored
 * one, and a conjugate is a product with the matrix of a power of Frobenius. */
#include "groups/flint_field.h"
#include "groups/group.h"
#include <pthread.h>

/* Matrices beyond the first are built when they are first used, until they fill this much. */
#define MATRIX_BUDGET ((size_t) 64 << 20)

typedef struct {
    pthread_mutex_t lock;
    size_t bytes;
    uint64_t *matrix[]; /* matrix[k] raises to the power p^k; NULL until it is built */
} frobenius_cache;

typedef struct {
    ct_group group;
    flint_field field;
    frobenius_cache *cache;
    uint64_t p[];
} flint_group;

/* The matrix of the automorphism that sends X to `image`; NULL if memory is short. */
static uint64_t *automorphism_matrix(const uint64_t *image, const flint_group *self)
{
    const int n = self->field.degree, words = self->field.words;
    uint64_t *matrix = malloc(n * self->group.element_size);
    uint64_t *power = calloc(1, self->group.element_size);
    if (!matrix || !power) {
        free(matrix);
        free(power);
        return NULL;
    }
    power[0] = 1;
    for (int j = 0; j < n; j++) {
        for (int i = 0; i < n; i++)
            memcpy(matrix + (i * n + j) * words, power + i * words, words * sizeof *power);
        field_multiply(power, power, image, &self->field);
    }
    free(power);
    return matrix;
}

/* a = a^(p^k), by the longest steps that have a matrix. */
static void conjugate_by_steps(uint64_t *a, int k, const flint_group *self)
{
    uint64_t before[self->group.stored_words];
    while (k > 0) {
        int step = k;
        const uint64_t *matrix;
        while (!(matrix = __atomic_load_n(self->cache->matrix + step, __ATOMIC_ACQUIRE)))
            step--;
        memcpy(before, a, sizeof before);
        field_apply(a, matrix, before, &self->field);
        k -= step;
    }
}

/* Build matrix[k] if the budget allows. Without it, conjugates are slower but still right. */
static void request_matrix(int k, const flint_group *self)
{
    frobenius_cache *cache = self->cache;
    const size_t size = self->field.degree * self->group.element_size;
    pthread_mutex_lock(&cache->lock);
    if (!cache->matrix[k] && cache->bytes + size <= MATRIX_BUDGET) {
        uint64_t image[self->group.stored_words];
        memset(image, 0, sizeof image);
        image[self->field.words] = 1;
        conjugate_by_steps(image, k, self);
        __atomic_store_n(cache->matrix + k, automorphism_matrix(image, self), __ATOMIC_RELEASE);
        cache->bytes += size;
    }
    pthread_mutex_unlock(&cache->lock);
}

static void group_load(void *r, const uint64_t *a, const ct_group *group)
{
    memcpy(r, a, group->element_size);
}

static void group_store(uint64_t *r, const void *a, const ct_group *group)
{
    memcpy(r, a, group->element_size);
}

static void group_multiply(void *a, const void *factor, const ct_group *group)
{
    field_multiply(a, a, factor, &((const flint_group *) group)->field);
}

static void group_square(void *a, const ct_group *group)
{
    group_multiply(a, a, group);
}

static void group_prepare(void *factor, const void *a, int k, const ct_group *group)
{
    memcpy(factor, a, group->element_size);
    if (k > 0) {
        request_matrix(k, (const flint_group *) group);
        conjugate_by_steps(factor, k, (const flint_group *) group);
    }
}

/* out = 1/a. */
CT_ENTRY(ct_invert, flint_group, self)
{
    if (ct_bit_length(a, self->group.stored_words) == 0)
        return CT_DIVISION_BY_ZERO;
    field_invert(out, a, &self->field);
    return CT_OK;
}

CT_EXPORT void ct_free(void *context)
{
    flint_group *self = context;
    for (int k = 0; k <= self->field.degree; k++)
        free(self->cache->matrix[k]);
    pthread_mutex_destroy(&self->cache->lock);
    field_clear(&self->field);
    free(self->cache);
    free(self);
}

/* The parameters are: the number of words of p; the degree N; p; the N lower coefficients of f;
 * the N coefficients of X^p. */
CT_EXPORT void *ct_new(const uint64_t *parameters)
{
    const int words = (int) parameters[0], degree = (int) parameters[1];
    const uint64_t *p = parameters + 2, *modulus = p + words, *image = modulus + degree * words;
    flint_group *self = calloc(1, sizeof *self + words * sizeof *p);
    frobenius_cache *cache = calloc(1, sizeof *cache + (degree + 1) * sizeof *cache->matrix);
    if (!self || !cache) {
        free(self);
        free(cache);
        return NULL;
    }
    const size_t size = degree * words * sizeof *p;
    self->group = CT_GROUP(degree, degree * words, size, size);
    self->group.costly_prepare = true;
    self->field.degree = degree;
    self->field.words = words;
    field_init(&self->field, memcpy(self->p, p, words * sizeof *p), modulus);
    self->cache = cache;
    pthread_mutex_init(&cache->lock, NULL);
    cache->matrix[1] = automorphism_matrix(image, self);
    if (!cache->matrix[1]) {
        ct_free(self);
        return NULL;
    }
    return self;
}
