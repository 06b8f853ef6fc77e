/* F_p[X]/(1 + X + ... + X^(L-1)) for an odd p of several words and a prime L = CT_LENGTH <= 61.
 *
 * A working element is L residues xR below 2p, standing for a polynomial modulo X^L - 1. Each has
 * K = CT_PARTS digits of W bits, and R = 2^(KW) >= 2^8 p. A vector holds one digit of consecutive
 * coefficients: eight of 52 bits with IFMA, or four of 27 bits. Coefficient 2k of ab is the sum of
 * a[k + d] b[k - d] over |d| < L/2, which for a square has each term but one twice.
 *
 * Bounds  A coefficient is below 4L p^2 < 2^8 p^2, so its reduction is below 2p. A column takes
 *         K(L + 1) products of digits, the reduction's included, and one carry. With IFMA each
 *         comes in two halves below 2^52; without, it is below 2^54. So K <= 30, or K <= 15. */
#include "groups/group.h"

#ifdef __AVX512IFMA__
#include "ifma.h"

enum { LANES = 8, BITS = CT_DIGIT_BITS, MOST_PARTS = 30 };
typedef ct_vector vector;

CT_INLINE void add_product(vector column[2], vector x, vector y)
{
    column[0] = ct_add_low(column[0], x, y);
    column[1] = ct_add_high(column[1], x, y);
}
#else
#include <immintrin.h>

enum { LANES = 4, BITS = 27, MOST_PARTS = 15 };
typedef uint64_t vector __attribute__((vector_size(32)));

CT_INLINE void add_product(vector column[1], vector x, vector y)
{
    column[0] += (vector) _mm256_mul_epu32((__m256i) x, (__m256i) y);
    __asm__("" : "+x"(column[0])); /* or the compiler gathers all the products first, and spills */
}
#endif

_Static_assert(CT_LENGTH <= 61 && CT_PARTS <= MOST_PARTS, "see the bounds above");

enum {
    DEGREE = CT_LENGTH - 1,
    HALF = CT_LENGTH / 2,
    ROW = (CT_LENGTH + LANES - 1) / LANES * LANES,
};

#define MASK ((UINT64_C(1) << BITS) - 1)
#define FOR_DIGITS(i) CT_UNROLL for (int i = 0; i < CT_PARTS; i++)

typedef struct {
    uint64_t digit[CT_PARTS][CT_LENGTH];
} element;

/* Entry j is coefficient j - HALF, modulo L. */
typedef struct {
    uint64_t digit[CT_PARTS][ROW + 2 * HALF];
} cycle;

typedef struct {
    ct_group group;
    int words;
    uint64_t p[CT_PARTS], inverse; /* -1/p modulo 2^W */
    cycle r_squared, one;          /* every coefficient is R^2 modulo p, or 1 */
    uint8_t source[DEGREE][CT_LENGTH]; /* Frobenius^k takes coefficient source[k][j] to j */
} convolution;

#define SELF ((const convolution *) group)

CT_INLINE void unroll_cycle(cycle *r, const element *a)
{
    for (int i = 0; i < CT_PARTS; i++) {
        CT_UNROLL for (int j = 0; j < ROW + 2 * HALF; j++)
            r->digit[i][j] = a->digit[i][(j + CT_LENGTH - HALF) % CT_LENGTH];
    }
}

CT_INLINE vector window(const uint64_t *digits)
{
    vector r;
    memcpy(&r, digits, sizeof r);
    return r;
}

/* columns += a[k + d] b[k - d], for first <= d <= last and the vector of places from k. */
CT_INLINE void add_terms(vector columns[], const cycle *a, const cycle *b, int k, int first, int last)
{
    _Pragma("GCC unroll 1") for (int d = first; d <= last; d++) {
        FOR_DIGITS(i) {
            const vector x = window(a->digit[i] + HALF + k + d);
            FOR_DIGITS(j)
                add_product(columns + i + j, x, window(b->digit[j] + HALF + k - d));
        }
    }
}

/* Coefficient step (k + lane) of r = that lane of the columns, over R. */
CT_INLINE void reduce(element *r, int k, int step, vector columns[], const ct_group *group)
{
    const vector zero = {0};
    FOR_DIGITS(i) {
        vector quotient[2] = {zero, zero};
        add_product(quotient, columns[i], zero + SELF->inverse);
        FOR_DIGITS(j)
            add_product(columns + i + j, quotient[0] & MASK, zero + SELF->p[j]);
        columns[i + 1] += columns[i] >> BITS;
    }
    vector digits[CT_PARTS], carry = zero;
    FOR_DIGITS(i) {
        carry += columns[CT_PARTS + i];
        digits[i] = carry & MASK;
        carry >>= BITS;
    }
    for (int lane = 0; lane < LANES && k + lane < CT_LENGTH; lane++)
        FOR_DIGITS(i)
            r->digit[i][step * (k + lane) % CT_LENGTH] = digits[i][lane];
}

/* With step 2 and reach HALF, a = ab. With step 1 and reach 0, coefficients multiply in pairs. */
CT_CALLED void multiply(element *a, const cycle *b, int step, int reach, const ct_group *group)
{
    cycle x;
    unroll_cycle(&x, a);
    for (int k = 0; k < CT_LENGTH; k += LANES) {
        vector columns[2 * CT_PARTS] = {0};
        add_terms(columns, &x, b, k, -reach, reach);
        reduce(a, k, step, columns, group);
    }
}

static void group_multiply(void *a, const void *factor, const ct_group *group)
{
    multiply(a, factor, 2, HALF, group);
}

static void group_square(void *a, const ct_group *group)
{
    cycle x;
    unroll_cycle(&x, a);
    for (int k = 0; k < CT_LENGTH; k += LANES) {
        vector columns[2 * CT_PARTS] = {0};
        add_terms(columns, &x, &x, k, 1, HALF);
        CT_UNROLL for (int i = 0; i < 2 * CT_PARTS; i++)
            columns[i] *= 2;
        add_terms(columns, &x, &x, k, 0, 0);
        reduce(a, k, 2, columns, group);
    }
}

static void group_prepare(void *factor, const void *source, int k, const ct_group *group)
{
    const element *a = source;
    element conjugate;
    for (int i = 0; i < CT_PARTS; i++)
        for (int j = 0; j < CT_LENGTH; j++)
            conjugate.digit[i][j] = a->digit[i][SELF->source[k][j]];
    unroll_cycle(factor, &conjugate);
}

static uint64_t digit_of(const uint64_t *a, int words, int i)
{
    const int at = i * BITS / 64;
    const ct_u128 low = at < words ? a[at] : 0, high = at + 1 < words ? a[at + 1] : 0;
    return (uint64_t) ((high << 64 | low) >> i * BITS % 64) & MASK;
}

static void group_load(void *target, const uint64_t *a, const ct_group *group)
{
    element *r = target;
    for (int i = 0; i < CT_PARTS; i++)
        for (int j = 0; j < CT_LENGTH; j++)
            r->digit[i][j] = j < DEGREE ? digit_of(a + j * SELF->words, SELF->words, i) : 0;
    multiply(r, &SELF->r_squared, 1, 0, group);
}

/* x += sign p, with every digit but the last carried into [0, 2^W). */
static void add_modulus(int64_t x[CT_PARTS], int sign, const ct_group *group)
{
    for (int i = 0; i < CT_PARTS; i++) {
        x[i] += sign * (int64_t) SELF->p[i];
        if (i > 0) {
            x[i] += x[i - 1] >> BITS;
            x[i - 1] &= MASK;
        }
    }
}

static void group_store(uint64_t *r, const void *source, const ct_group *group)
{
    const int words = SELF->words;
    element a = *(const element *) source;
    multiply(&a, &SELF->one, 1, 0, group); /* each coefficient is now at most p */
    memset(r, 0, DEGREE * words * sizeof *r);
    for (int j = 0; j < DEGREE; j++, r += words) {
        int64_t x[CT_PARTS];
        for (int i = 0; i < CT_PARTS; i++)
            x[i] = (int64_t) a.digit[i][j] - (int64_t) a.digit[i][DEGREE];
        add_modulus(x, -1, group);
        while (x[CT_PARTS - 1] < 0)
            add_modulus(x, 1, group);
        for (int i = 0; i < CT_PARTS && i * BITS < 64 * words; i++) {
            const int at = i * BITS / 64;
            const ct_u128 shifted = (ct_u128) x[i] << i * BITS % 64;
            r[at] |= (uint64_t) shifted;
            if (at + 1 < words)
                r[at + 1] |= (uint64_t) (shifted >> 64);
        }
    }
}

/* The parameters are: the number of words of p; p modulo L; p; R^2 modulo p. */
CT_EXPORT void *ct_new(const uint64_t *parameters)
{
    const int words = (int) parameters[0], residue = (int) parameters[1];
    const uint64_t *p = parameters + 2, *r_squared = p + words;
    convolution *self = ct_allocate(sizeof *self);
    if (!self)
        return NULL;
    self->group = CT_GROUP(DEGREE, DEGREE * words, sizeof(element), sizeof(cycle));
    self->words = words;
    self->inverse = -ct_word_inverse(p[0]) & MASK;
    for (int i = 0; i < CT_PARTS; i++) {
        self->p[i] = digit_of(p, words, i);
        for (int j = 0; j < ROW + 2 * HALF; j++) {
            self->r_squared.digit[i][j] = digit_of(r_squared, words, i);
            self->one.digit[i][j] = i == 0;
        }
    }
    for (int k = 0, power = 1; k < DEGREE; k++, power = power * residue % CT_LENGTH)
        for (int j = 0; j < CT_LENGTH; j++)
            self->source[k][j * power % CT_LENGTH] = (uint8_t) j;
    return self;
}

CT_EXPORT void ct_free(void *self)
{
    free(self);
}
