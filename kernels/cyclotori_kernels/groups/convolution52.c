/* F_p[X]/(1 + X + ... + X^(L-1)) for an odd p below 2^64 and a prime L = CT_LENGTH <= 64, by IFMA.
 *
 * The sums are those of convolution64.c, eight at a time. A residue xR has CT_PARTS parts: one, of
 * at most 2p, with R = 2^52 for p < 2^32; or two, x0 + 2^32 x1 below p + 2^35, with R = 2^104, and
 * then a product takes three, by Karatsuba's method.
 *
 * Place i of an element holds the coefficient of X^(i p^twist). So neither Frobenius nor the
 * doubled indices of a product move anything, and each product makes just one permutation.
 *
 * Bounds  A multiple of p, with parts of at most 2p or 3 2^32, keeps differences from being
 *         negative. So a factor is below 2^36, and a sum of up to 64 products has a low half below
 *         2^58 and a high half below 2^26. With one part, the whole is below 2^9 p^2, and its
 *         reduction at most p + 2^-43 p^2 + 1 <= 2p. With two it is below 2^139. */
#include "groups/group.h"
#include "ifma.h"

_Static_assert(CT_LENGTH <= 64, "the bounds above need L <= 64");

enum {
    DEGREE = CT_LENGTH - 1,
    HALF = CT_LENGTH / 2,
    VECTORS = (CT_LENGTH + 7) / 8,
    CYCLE = VECTORS + (2 * HALF + 7) / 8,
    TERMS = 2 * CT_PARTS - 1,
    ABREAST = CT_PARTS == 1 ? 2 : 1, /* vectors of sums at a time */
};

typedef struct {
    ct_vector part[CT_PARTS][VECTORS];
    int twist;
} element;

typedef struct {
    ct_vector difference[VECTORS][HALF][TERMS];
    int twist;
} factor;

/* Word j of a part is place j - HALF, modulo L. */
typedef struct {
    ct_vector part[CT_PARTS][CYCLE];
} cycle;

typedef struct {
    ct_vector low[TERMS], high[TERMS];
} sums;

typedef struct {
    ct_group group;
    uint64_t p, inverse; /* -1/p modulo 2^64 */
    uint64_t offset[2], r_squared;
    int two;                           /* p^two = 2 modulo L */
    uint8_t source[DEGREE][8 * CYCLE]; /* (j - HALF) p^k modulo L */
} convolution;

#define SELF ((const convolution *) group)
#define FOR(i, count) CT_UNROLL for (int i = 0; i < (count); i++)

/* The eight words of x from number `at`. */
#define WINDOW(x, at) ((at) % 8 ? ct_align((x)[(at) / 8], (x)[(at) / 8 + 1], (at) % 8) : (x)[(at) / 8])

/* r = the places of a, as they would be with this twist. */
CT_INLINE void unroll_cycle(cycle *r, const element *a, int twist, const ct_group *group)
{
    const uint8_t *source = SELF->source[twist - a->twist + (twist < a->twist ? DEGREE : 0)];
    FOR(v, CYCLE) {
        const ct_vector index = ct_widen_bytes(source + 8 * v);
        FOR(part, CT_PARTS) {
            const ct_vector *x = a->part[part];
            ct_vector found = ct_permute(x[0], x[VECTORS > 1], index);
            CT_UNROLL for (int at = 2; at < VECTORS; at += 2) {
                const ct_vector is_here = (ct_vector) (index >= 8u * at);
                found = (found & ~is_here) | (ct_permute(x[at], x[at + (at + 1 < VECTORS)], index) & is_here);
            }
            r->part[part][v] = found;
        }
    }
}

/* r = the parts of eight places from `at`, less those from `other` if that is not negative; and
 * with two parts, their sum. */
CT_INLINE void take(ct_vector r[TERMS], const cycle *plus, int at, const cycle *minus, int other)
{
    FOR(part, CT_PARTS) {
        r[part] = WINDOW(plus->part[part], at);
        if (other >= 0)
            r[part] -= WINDOW(minus->part[part], other);
    }
    if (CT_PARTS == 2)
        r[TERMS - 1] = r[0] + r[CT_PARTS - 1];
}

CT_INLINE void add_offset(cycle *r, const cycle *a, const ct_group *group)
{
    FOR(part, CT_PARTS)
        FOR(v, CYCLE)
            r->part[part][v] = a->part[part][v] + SELF->offset[part];
}

CT_INLINE void add_products(sums *s, const ct_vector x[TERMS], const ct_vector y[TERMS])
{
    FOR(term, TERMS) {
        s->low[term] = ct_add_low(s->low[term], x[term], y[term]);
        s->high[term] = ct_add_high(s->high[term], x[term], y[term]);
        ct_pin(s->low[term]);
        ct_pin(s->high[term]);
    }
}

/* Vector v of r = s/R modulo p. Each of Montgomery's steps rounds a digit up, and drops it. */
CT_INLINE void reduce(element *r, int v, const sums *s, const ct_group *group)
{
    const ct_vector zero = {0}, inverse = zero + SELF->inverse, p = zero + SELF->p;
#if CT_PARTS == 1
    const ct_vector q = ct_add_low(zero, s->low[0], inverse);
    r->part[0][v] = ct_add_high(s->high[0] + ((s->low[0] + CT_DIGIT_MASK) >> CT_DIGIT_BITS), q, p);
#else
    const ct_vector middle = s->low[2] - s->low[0] - s->low[1];
    const ct_vector middle_high = s->high[2] - s->high[0] - s->high[1];
    ct_vector digits[] = {
        s->low[0] + (middle << 32 & CT_DIGIT_MASK),
        s->high[0] + ct_shift_down(middle, 20) + (middle_high << 32) + (s->low[1] << 12 & CT_DIGIT_MASK),
        (s->low[1] >> 40) + (s->high[1] << 12),
        zero,
    };
    FOR(i, 2) {
        const ct_vector q = ct_add_low(zero, digits[i], inverse), top = p >> CT_DIGIT_BITS;
        digits[i + 1] += ct_shift_down(digits[i] + CT_DIGIT_MASK, CT_DIGIT_BITS);
        digits[i + 1] = ct_add_low(digits[i + 1], q, top) + ct_add_high(zero, q, p);
        digits[i + 2] = ct_add_high(digits[i + 2], q, top);
    }
    r->part[0][v] = digits[2] & UINT32_MAX;
    r->part[1][v] = ct_shift_down(digits[2], 32) + (digits[3] << 20);
#endif
}

/* Loop over blocks of vectors, and over the vectors v = first + i of one. */
#define FOR_BLOCKS(first) CT_UNROLL for (int first = 0; first < VECTORS; first += ABREAST)
#define FOR_VECTORS(i, first) CT_UNROLL for (int i = 0; i < ABREAST && first + i < VECTORS; i++)

static void group_multiply_conjugate(void *accumulator, const void *prepared, int k,
                                     const ct_group *group)
{
    element *a = accumulator;
    const factor *b = prepared;
    const int twist = (b->twist + k) % DEGREE;
    cycle plus, minus;
    unroll_cycle(&minus, a, twist, group);
    add_offset(&plus, &minus, group);
    FOR_BLOCKS(first) {
        sums s[ABREAST] = {0};
        FOR(d, HALF) {
            FOR_VECTORS(i, first) {
                const int middle = HALF + 8 * (first + i);
                ct_vector x[TERMS];
                take(x, &plus, middle + d + 1, &minus, middle - d - 1);
                add_products(&s[i], x, b->difference[first + i][d]);
            }
        }
        FOR_VECTORS(i, first)
            reduce(a, first + i, &s[i], group);
    }
    a->twist = (twist + SELF->two) % DEGREE;
}

static void group_multiply(void *a, const void *prepared, const ct_group *group)
{
    group_multiply_conjugate(a, prepared, 0, group);
}

static void group_square(void *accumulator, const ct_group *group)
{
    element *a = accumulator;
    cycle c;
    unroll_cycle(&c, a, a->twist, group);
    FOR_BLOCKS(first) {
        sums s[ABREAST] = {0};
        CT_UNROLL for (int d = HALF; d >= 0; d--) {
            FOR_VECTORS(i, first) {
                const int middle = HALF + 8 * (first + i);
                ct_vector x[TERMS], y[TERMS];
                take(x, &c, middle + d, &c, -1);
                take(y, &c, middle - d, &c, -1);
                FOR(term, d ? 0 : TERMS) { /* all but the last product count twice */
                    s[i].low[term] *= 2;
                    s[i].high[term] *= 2;
                }
                add_products(&s[i], x, y);
            }
        }
        FOR_VECTORS(i, first)
            reduce(a, first + i, &s[i], group);
    }
    a->twist = (a->twist + SELF->two) % DEGREE;
}

static void group_prepare(void *prepared, const void *source, int k, const ct_group *group)
{
    const element *a = source;
    factor *r = prepared;
    cycle plus, minus;
    unroll_cycle(&minus, a, a->twist, group);
    add_offset(&plus, &minus, group);
    FOR(v, VECTORS)
        FOR(d, HALF)
            take(r->difference[v][d], &plus, HALF + 8 * v - d - 1, &minus, HALF + 8 * v + d + 1);
    r->twist = (a->twist + k) % DEGREE;
}

/* Multiply each place by c/R. */
static void scale(element *a, uint64_t c, const ct_group *group)
{
    const ct_vector zero = {0}, low = zero + (c & UINT32_MAX), high = zero + (c >> 32);
    FOR(v, VECTORS) {
        const ct_vector first = a->part[0][v], last = a->part[CT_PARTS - 1][v];
        sums s = {0};
        add_products(&s, (ct_vector[]) {first, last, first + last}, (ct_vector[]) {low, high, low + high});
        reduce(a, v, &s, group);
    }
}

static void group_load(void *target, const uint64_t *a, const ct_group *group)
{
    element *r = target;
    ct_vector words[VECTORS] = {0};
    memcpy(words, a, DEGREE * sizeof *a);
    FOR(part, CT_PARTS)
        FOR(v, VECTORS)
            r->part[part][v] = words[v] >> 32 * part & UINT32_MAX;
    r->twist = 0;
    scale(r, SELF->r_squared, group);
}

static void group_store(uint64_t *r, const void *source, const ct_group *group)
{
    element a = *(const element *) source;
    cycle c;
    ct_vector words[VECTORS];
    scale(&a, 1, group); /* each place is now at most p */
    unroll_cycle(&c, &a, 0, group);
    const int end = HALF + DEGREE;
    const uint64_t p = SELF->p, last = c.part[0][end / 8][end % 8] + (CT_PARTS == 2 ? c.part[CT_PARTS - 1][end / 8][end % 8] << 32 : 0);
    FOR(v, VECTORS) {
        ct_vector x[TERMS];
        take(x, &c, HALF + 8 * v, &c, -1);
        const ct_vector place = x[0] + (CT_PARTS == 2 ? x[CT_PARTS - 1] << 32 : (ct_vector) {0});
        const ct_vector difference = place - last + ((ct_vector) (place < last) & p);
        words[v] = difference & (ct_vector) (difference != p);
    }
    memcpy(r, words, DEGREE * sizeof *r);
}

/* The one parameter is p. */
CT_EXPORT void *ct_new(const uint64_t *parameters)
{
    const uint64_t p = parameters[0];
    convolution *self = ct_allocate(sizeof *self);
    if (!self)
        return NULL;
    self->group = CT_GROUP(DEGREE, DEGREE, sizeof(element), sizeof(factor));
    self->group.multiply_conjugate = group_multiply_conjugate;
    self->p = p;
    self->inverse = -ct_word_inverse(p);
    const uint64_t r = ((ct_u128) 1 << CT_DIGIT_BITS * CT_PARTS) % p, least = UINT64_C(1) << 33;
    const uint64_t excess = p - (((ct_u128) least << 32) + least) % p;
    self->r_squared = (ct_u128) r * r % p;
    self->offset[0] = CT_PARTS == 1 ? 2 * p : least + (excess & UINT32_MAX);
    self->offset[1] = least + (excess >> 32);
    for (int k = 0, power = 1; k < DEGREE; k++, power = power * (p % CT_LENGTH) % CT_LENGTH) {
        self->two = power == 2 ? k : self->two;
        for (int j = 0; j < 8 * CYCLE; j++)
            self->source[k][j] = (j + CT_LENGTH - HALF) * power % CT_LENGTH;
    }
    return self;
}

CT_EXPORT void ct_free(void *self)
{
    free(self);
}
