/* F_p[X]/(1 + X + ... + X^(L-1)) for an odd p below 2^64 and a prime L = CT_LENGTH <= 64.
 *
 * A working element is L residues xR in [0, p), R = 2^128, standing for a polynomial modulo
 * X^L - 1. Coefficient 2k of ab is the sum over 0 < d < L/2 of
 *     (a[k + d] - a[k - d]) (b[k - d] - b[k + d]),
 * plus a term that is the same for every k, and that the modulus therefore absorbs. This halves
 * the number of products.
 *
 * Bounds  A sum of at most L products of residues is below 2^6 p^2, and fits three words. One
 *         Montgomery step leaves less than 2^6 p^2/2^64 + p, whose high word is below p, as the
 *         second step needs. */
#include "groups/group.h"

_Static_assert(CT_LENGTH <= 64, "the bounds above need L <= 64");

#define DEGREE (CT_LENGTH - 1)
#define HALF (CT_LENGTH / 2)
#define ROW ((CT_LENGTH + 3) / 4 * 4)

typedef struct {
    uint64_t c[CT_LENGTH];
} element;

/* c[d - 1][k] is a[k + d] - a[k - d] modulo p, or in a factor its negative. */
typedef struct {
    _Alignas(32) uint64_t c[HALF][ROW];
} differences;

typedef struct {
    uint64_t p, inverse; /* 1/p modulo 2^64 */
} modulus64;

typedef struct {
    ct_group group;
    modulus64 modulus;
    uint64_t r_squared;
    uint8_t image[DEGREE][2 * CT_LENGTH]; /* Frobenius^k takes coefficient j to image[k][j] */
} convolution;

typedef struct {
    uint64_t low, high, top;
} sum;

CT_INLINE sum product(uint64_t a, uint64_t b)
{
    const ct_u128 wide = (ct_u128) a * b;
    return (sum) {(uint64_t) wide, (uint64_t) (wide >> 64), 0};
}

CT_INLINE void add_product(sum *s, uint64_t a, const uint64_t *b)
{
#ifdef __BMI2__
    uint64_t low, high;
    __asm__("mulx %[b], %[l], %[h]; add %[l], %[low]; adc %[h], %[high]; adc $0, %[top]"
            : [low] "+&r"(s->low), [high] "+&r"(s->high), [top] "+&r"(s->top), [l] "=&r"(low),
              [h] "=&r"(high)
            : "d"(a), [b] "m"(*b)
            : "cc");
#else
    ct_u128 total;
    s->top += __builtin_add_overflow((ct_u128) s->high << 64 | s->low, (ct_u128) a * *b, &total);
    s->low = (uint64_t) total;
    s->high = (uint64_t) (total >> 64);
#endif
}

CT_INLINE uint64_t subtract(uint64_t a, uint64_t b, uint64_t p)
{
    return a - b + (p & -(uint64_t) (a < b));
}

CT_INLINE void double_sum(sum *s)
{
#ifdef __BMI2__
    __asm__("add %0, %0; adc %1, %1; adc %2, %2" : "+r"(s->low), "+r"(s->high), "+r"(s->top) : : "cc");
#else
    *s = (sum) {s->low << 1, s->high << 1 | s->low >> 63, s->top << 1 | s->high >> 63};
#endif
}

/* s/R modulo p. Each of two steps subtracts the multiple of p that has the same low word, and drops
 * that word; p is added to keep the result from being negative. */
CT_INLINE uint64_t reduce(sum s, modulus64 m)
{
    uint64_t q = s.low * m.inverse;
#ifdef __BMI2__
    uint64_t low, high;
    __asm__("mulx %[p], %[l], %[h]\n"
            "mov %[p], %[l]; sub %[h], %[l]\n"
            "add %[l], %[high]; adc $0, %[top]\n"
            "mov %[high], %[q]; imul %[inverse], %[q]\n"
            "mulx %[p], %[l], %[h]\n"
            "sub %[h], %[top]; lea (%[top], %[p]), %[l]; cmovc %[l], %[top]"
            : [high] "+&r"(s.high), [top] "+&r"(s.top), [l] "=&r"(low), [h] "=&r"(high), [q] "+&d"(q)
            : [p] "r"(m.p), [inverse] "rm"(m.inverse)
            : "cc");
    return s.top;
#else
    const ct_u128 t = ((ct_u128) s.top << 64 | s.high) + (m.p - (uint64_t) ((ct_u128) q * m.p >> 64));
    q = (uint64_t) t * m.inverse;
    return subtract((uint64_t) (t >> 64), (uint64_t) ((ct_u128) q * m.p >> 64), m.p);
#endif
}

/* r[j] = coefficient j - HALF of the conjugate of a by Frobenius^-k, with a mask applied. */
CT_INLINE void unroll_cycle(uint64_t r[ROW + 2 * HALF], const element *a, const uint8_t *image,
                            uint64_t mask)
{
    CT_UNROLL for (int j = 0; j < CT_LENGTH; j++) {
        const uint64_t c = a->c[image ? image[j] : j] ^ mask;
        CT_UNROLL for (int at = (HALF + j) % CT_LENGTH; at < ROW + 2 * HALF; at += CT_LENGTH)
            r[at] = c;
    }
}

CT_INLINE void take_differences(differences *r, const element *a, const uint8_t *image, int sign,
                                uint64_t p)
{
    uint64_t cycle[ROW + 2 * HALF];
#ifdef __AVX2__
    /* AVX2 compares as signed, so the top bits are flipped; that leaves differences as they are. */
    typedef int64_t four __attribute__((vector_size(32), aligned(8), may_alias));
    typedef uint64_t unsigned_four __attribute__((vector_size(32), may_alias));
    unroll_cycle(cycle, a, image, UINT64_C(1) << 63);
    for (int d = 1; d <= HALF; d++) {
        CT_UNROLL for (int k = 0; k < ROW; k += 4) {
            const four x = *(const four *) (cycle + HALF + k + sign * d);
            const four y = *(const four *) (cycle + HALF + k - sign * d);
            *(unsigned_four *) (r->c[d - 1] + k) = (unsigned_four) x - (unsigned_four) y
                                                   + ((unsigned_four) (x < y) & p);
        }
    }
#else
    unroll_cycle(cycle, a, image, 0);
    for (int d = 1; d <= HALF; d++)
        CT_UNROLL for (int k = 0; k < CT_LENGTH; k++)
            r->c[d - 1][k] = subtract(cycle[HALF + k + sign * d], cycle[HALF + k - sign * d], p);
#endif
}

/* Undo Frobenius^k on a, multiply, and apply it again: one factor serves every k. */
static void group_multiply_conjugate(void *accumulator, const void *factor, int k,
                                     const ct_group *group)
{
    const convolution *self = (const convolution *) group;
    const modulus64 modulus = self->modulus;
    const uint8_t *image = self->image[k];
    const differences *b = factor;
    element *a = accumulator;
    differences x;
    take_differences(&x, a, image, 1, modulus.p);
    for (int j = 0; j < CT_LENGTH; j++) {
        sum s = product(x.c[0][j], b->c[0][j]);
        CT_UNROLL for (int d = 1; d < HALF; d++)
            add_product(&s, x.c[d][j], &b->c[d][j]);
        a->c[image[2 * j]] = reduce(s, modulus);
    }
}

static void group_multiply(void *a, const void *factor, const ct_group *group)
{
    group_multiply_conjugate(a, factor, 0, group);
}

static void group_square(void *accumulator, const ct_group *group)
{
    const convolution *self = (const convolution *) group;
    const modulus64 modulus = self->modulus;
    element *a = accumulator;
    uint64_t cycle[ROW + 2 * HALF];
    unroll_cycle(cycle, a, NULL, 0);
    for (int j = 0; j < CT_LENGTH; j++) {
        const uint64_t *middle = cycle + HALF + j;
        sum s = product(middle[1], middle[-1]);
        CT_UNROLL for (int d = 2; d <= HALF; d++)
            add_product(&s, middle[d], middle - d);
        double_sum(&s);
        add_product(&s, *middle, middle);
        a->c[self->image[0][2 * j]] = reduce(s, modulus);
    }
}

static void group_prepare(void *factor, const void *a, int k, const ct_group *group)
{
    const convolution *self = (const convolution *) group;
    take_differences(factor, a, self->image[(DEGREE - k) % DEGREE], -1, self->modulus.p);
}

static void group_load(void *target, const uint64_t *a, const ct_group *group)
{
    const convolution *self = (const convolution *) group;
    element *r = target;
    for (int j = 0; j < DEGREE; j++)
        r->c[j] = reduce(product(a[j], self->r_squared), self->modulus);
    r->c[DEGREE] = 0;
}

static void group_store(uint64_t *r, const void *source, const ct_group *group)
{
    const modulus64 modulus = ((const convolution *) group)->modulus;
    const element *a = source;
    for (int j = 0; j < DEGREE; j++)
        r[j] = reduce((sum) {subtract(a->c[j], a->c[DEGREE], modulus.p), 0, 0}, modulus);
}

/* The one parameter is p. */
CT_EXPORT void *ct_new(const uint64_t *parameters)
{
    const uint64_t p = parameters[0];
    convolution *self = ct_allocate(sizeof *self);
    if (!self)
        return NULL;
    self->group = CT_GROUP(DEGREE, DEGREE, sizeof(element), sizeof(differences));
    self->group.multiply_conjugate = group_multiply_conjugate;
    self->modulus = (modulus64) {p, ct_word_inverse(p)};
    const uint64_t r = (uint64_t) (-(ct_u128) p % p);
    self->r_squared = (uint64_t) ((ct_u128) r * r % p);
    for (uint64_t k = 0, power = 1; k < DEGREE; k++, power = power * (p % CT_LENGTH) % CT_LENGTH)
        for (int j = 0; j < 2 * CT_LENGTH; j++)
            self->image[k][j] = (uint8_t) (j * power % CT_LENGTH);
    return self;
}

CT_EXPORT void ct_free(void *self)
{
    free(self);
}
