/* Montgomery arithmetic by IFMA on one long residue, whose N = CT_DIGITS digits of 52 bits are
 * spread over the lanes of vectors; R = 2^(52N). It stands in for limbs.h: a `limb` is eight signed
 * digits, a `column` eight signed columns, and sums carry nothing.
 *
 * An fp gives its value modulo R, and an fpw modulo R^2; the lanes past those hold anything. A
 * reduction is two half products, so that no digit waits for the one below it.
 *
 * Bounds    An fp is "reduced" if its value is at most 2p and each lane at most 2^53, in absolute
 *           value. A factor, and the input of fp_settle, has weight at most 32. With 64p added it
 *           lies in [0, 128p], so a product is at most 2^14 p^2. cyclotori_native.layouts proves
 *           that the input of every reduction is at most Rp, and that its columns fit their lanes.
 * Aliasing  An output may equal an input of its own type. */
#include "ifma.h"

#define CT_LANES 1
#define CT_LIMBS ((CT_DIGITS + 7) / 8)
#define CT_COLUMNS ((2 * CT_DIGITS + 7) / 8)
#define CT_MAX_WORDS ((CT_DIGITS * CT_DIGIT_BITS + 63) / 64)

/* Longer products stay loops, to fit the processor's cache of decoded instructions. So do the
 * plain twin's, which would compile slowly. */
#if CT_DIGITS <= 48 && defined(__AVX512IFMA__)
#define CT_TERMS CT_UNROLL
#else
#define CT_TERMS _Pragma("GCC unroll 1")
#endif

enum { CT_OFFSET_MULTIPLE = 64, CT_CHAINS = CT_DIGITS > 24 ? 4 : 2 };

typedef ct_vector limb;
typedef ct_vector column;

typedef union {
    limb limb[CT_LIMBS];
    uint64_t digit[8 * CT_LIMBS];
} fp;

typedef struct {
    column column[CT_COLUMNS];
} fpw;

/* from[7 + i] holds the digits i, ..., i + 7 of a number, for -7 <= i < N. */
typedef struct {
    limb from[8 * CT_LIMBS + 8];
} windows;

typedef struct {
    fp p, offset;               /* p and 64p */
    windows p_windows, inverse; /* p and -1/p modulo R */
    double reciprocal;          /* of head(p) */
    int words;
    uint64_t stored[CT_MAX_WORDS];
} ct_modulus;

static const limb zero_limb = {0}, lane_number = {0, 1, 2, 3, 4, 5, 6, 7};

/* Move each lane's carry up by one place, and drop the last. */
CT_INLINE void carry_once(limb *x, int count)
{
    limb below = zero_limb;
    CT_UNROLL for (int i = 0; i < count; i++) {
        const limb carry = ct_shift_down(x[i], CT_DIGIT_BITS);
        x[i] = (x[i] & CT_DIGIT_MASK) + ct_align(below, carry, 7);
        below = carry;
    }
}

/* Make x the N digits of its value modulo R, then zeros. On random values one round does it. */
CT_INLINE void carry_fully(fp *x)
{
    limb all;
    do {
        carry_once(x->limb, CT_LIMBS);
        x->limb[CT_LIMBS - 1] &= (limb) (lane_number <= (CT_DIGITS - 1) % 8);
        all = zero_limb;
        CT_UNROLL for (int i = 0; i < CT_LIMBS; i++)
            all |= x->limb[i];
    } while (__builtin_expect(ct_any_bit(all, ~CT_DIGIT_MASK), false));
}

/* The digits of a + 64p. */
CT_INLINE void to_digits(fp *r, const fp *a, const ct_modulus *m)
{
    CT_UNROLL for (int i = 0; i < CT_LIMBS; i++)
        r->limb[i] = a->limb[i] + m->offset.limb[i];
    carry_fully(r);
}

CT_INLINE void to_windows(windows *r, const fp *x)
{
    CT_UNROLL for (int i = 0; i <= CT_LIMBS; i++) {
        const limb low = i ? x->limb[i - 1] : zero_limb, high = i < CT_LIMBS ? x->limb[i] : zero_limb;
        CT_UNROLL for (int lane = 0; lane < 8; lane++)
            r->from[8 * i + lane] = ct_align(low, high, lane + 1);
    }
}

/* The low halves of products, and their high halves, which belong one column up. */
typedef struct {
    column low, high;
} halves;

CT_INLINE void add_product(halves *sum, limb x, limb y)
{
    sum->low = ct_add_low(sum->low, x, y);
    sum->high = ct_add_high(sum->high, x, y);
}

/* The products x_i y_j with i < end, for the eight columns i + j from `at`. */
CT_INLINE halves sum_terms(const fp *x, const windows *y, int at, int end)
{
    const int first = at < CT_DIGITS ? 0 : at - CT_DIGITS + 1;
    const int rest = first + (end > first ? (end - first) / CT_CHAINS * CT_CHAINS : 0);
    const limb *window = y->from + 7;
    halves sums[CT_CHAINS] = {0};
    CT_TERMS for (int i = first; i < rest; i += CT_CHAINS) {
        CT_UNROLL for (int chain = 0; chain < CT_CHAINS; chain++)
            add_product(sums + chain, zero_limb + x->digit[i + chain], window[at - i - chain]);
    }
    CT_UNROLL for (int chain = 1; chain < CT_CHAINS; chain++) {
        if (rest + chain <= end)
            add_product(sums + chain, zero_limb + x->digit[rest + chain - 1], window[at - rest - chain + 1]);
        sums[0].low += sums[chain].low;
        sums[0].high += sums[chain].high;
    }
    return sums[0];
}

/* The same for x^2 and an even `at`: twice the products with i < j, and those with i = j. */
CT_INLINE halves square_terms(const fp *x, const windows *y, int at)
{
    const int middle = at / 2;
    halves sum = sum_terms(x, y, at, middle);
    CT_UNROLL for (int i = 0; i < 4; i++) {
        const limb above = y->from[7 + middle - i] & (limb) (lane_number > 2 * i);
        add_product(&sum, zero_limb + x->digit[middle + i], above);
    }
    sum.low += sum.low;
    sum.high += sum.high;
    const limb diagonal = ct_permute(y->from[7 + middle], zero_limb, ((limb) {0, 8, 1, 8, 2, 8, 3, 8}));
    add_product(&sum, diagonal, diagonal);
    return sum;
}

/* r = `count` vectors of the columns of xy, from column `first`, which gets nothing from below. */
CT_INLINE void product_columns(column *r, int first, int count, const fp *x, const windows *y,
                               bool is_square)
{
    /* A broadcast from memory is free, and one from a register takes the place of a product. */
    __asm__("" : "+r"(x) : : "memory");
    column below = zero_limb;
    CT_TERMS for (int k = 0; k < count; k++) {
        const int at = first + 8 * k, end = at + 8 < CT_DIGITS ? at + 8 : CT_DIGITS;
        const halves sum = is_square ? square_terms(x, y, at) : sum_terms(x, y, at, end);
        r[k] = sum.low + ct_align(below, sum.high, 7);
        below = sum.high;
    }
}

/* A column of a short product is below 2N 2^52. A long one is carried, to make room for sums. */
CT_INLINE void whole_product(fpw *r, const fp *a, const fp *b, bool is_square, const ct_modulus *m)
{
    fp x;
    windows y;
    to_digits(&x, b, m);
    to_windows(&y, &x);
    if (!is_square)
        to_digits(&x, a, m);
    product_columns(r->column, 0, CT_COLUMNS, &x, &y, is_square);
    if (CT_DIGITS > CT_MOST_UNCARRIED)
        carry_once(r->column, CT_COLUMNS);
}

CT_CALLED void fpw_mul(fpw *r, const fp *a, const fp *b, const ct_modulus *m)
{
    whole_product(r, a, b, false, m);
}

CT_CALLED void fpw_square(fpw *r, const fp *a, const ct_modulus *m)
{
    whole_product(r, a, a, true, m);
}

/* r = c + ab. */
CT_CALLED void fpw_mul_add(fpw *r, const fpw *c, const fp *a, const fp *b, const ct_modulus *m)
{
    fpw product;
    fpw_mul(&product, a, b, m);
    CT_UNROLL for (int k = 0; k < CT_COLUMNS; k++)
        r->column[k] = c->column[k] + product.column[k];
}

CT_INLINE column column_or_zero(const column *c, int k, int count)
{
    return k < count ? c[k] : zero_limb;
}

/* r = (c + qp)/R, for the q in [0, R) that makes the division exact. The columns below N then sum
 * to a multiple of R. All but the last of them give it less than 2^-40 R, so rounding finds it. */
CT_CALLED void fp_reduce(fp *r, const fpw *c, const ct_modulus *m)
{
    enum { FIRST = CT_DIGITS - 2, COUNT = (CT_DIGITS + 2 + 7) / 8 };
    fp low, q;
    CT_UNROLL for (int i = 0; i < CT_LIMBS; i++)
        low.limb[i] = c->column[i];
    carry_fully(&low);
    product_columns(q.limb, 0, CT_LIMBS, &low, &m->inverse, false);
    carry_fully(&q);

    column top[COUNT];
    product_columns(top, FIRST, COUNT, &q, &m->p_windows, false);
    CT_UNROLL for (int k = 0; k < COUNT; k++)
        top[k] += ct_align(column_or_zero(c->column, FIRST / 8 + k, CT_COLUMNS),
                           column_or_zero(c->column, FIRST / 8 + k + 1, CT_COLUMNS), FIRST % 8);
    top[0] += (column) {0, UINT64_C(1) << (CT_DIGIT_BITS - 1)};
    carry_once(top, COUNT);
    CT_UNROLL for (int i = 0; i < CT_LIMBS; i++)
        r->limb[i] = ct_align(top[i], column_or_zero(top, i + 1, COUNT), 2);
}

/* a over 2^(52(N-2)), from its two top digits: to within 2^7, and the rounding of a double. */
CT_INLINE double head(const fp *a)
{
    const int spare = 64 - CT_DIGIT_BITS;
    const int64_t next = (int64_t) a->digit[CT_DIGITS - 2];
    const uint64_t top = a->digit[CT_DIGITS - 1] + (uint64_t) (next >> CT_DIGIT_BITS);
    return (double) ((int64_t) (top << spare) >> spare) * 0x1p52 + (double) (next & (int64_t) CT_DIGIT_MASK);
}

/* Reduce a sum by subtracting a multiple of p. As head(p) >= 2^15, the quotient errs by under 2. */
CT_CALLED void fp_settle(fp *r, const fp *a, const ct_modulus *m)
{
    const int64_t q = (int64_t) (head(a) * m->reciprocal);
    CT_UNROLL for (int i = 0; i < CT_LIMBS; i++)
        r->limb[i] = a->limb[i] - m->p.limb[i] * (uint64_t) q;
    carry_once(r->limb, CT_LIMBS);
}

/* r = a + 64p as an integer, so that reducing r divides a by R and gives a value in [0, p]. */
CT_CALLED void fpw_widen(fpw *r, const fp *a, const ct_modulus *m)
{
    fp x;
    to_digits(&x, a, m);
    for (int k = 0; k < CT_COLUMNS; k++)
        r->column[k] = column_or_zero(x.limb, k, CT_LIMBS);
}

CT_CALLED void fp_unpack(fp *r, const uint64_t *a, CT_UNUSED int step, const ct_modulus *m)
{
    for (int i = 0; i < 8 * CT_LIMBS; i++)
        r->digit[i] = ct_bits(a, m->words, i * CT_DIGIT_BITS) & CT_DIGIT_MASK;
}

/* Store a, whose value lies in [0, p]. */
CT_CALLED void fp_pack(uint64_t *r, const fp *a, const ct_modulus *m)
{
    fp x = *a;
    carry_fully(&x);
    uint64_t padded[CT_MAX_WORDS + 1] = {0};
    if (memcmp(&x, &m->p, sizeof x)) {
        for (int i = 0; i < CT_DIGITS; i++) {
            const int index = i * CT_DIGIT_BITS / 64, shift = i * CT_DIGIT_BITS % 64;
            padded[index] |= x.digit[i] << shift;
            padded[index + 1] |= x.digit[i] >> 1 >> (63 - shift);
        }
    }
    memcpy(r, padded, m->words * sizeof *r);
}

/* -1/p modulo R, digit by digit: each one clears a further digit of 1 + p times those before it. */
CT_CALLED void negative_inverse(fp *r, const fp *p)
{
    const uint64_t first = -ct_word_inverse(p->digit[0]);
    ct_u128 sum = 1;
    *r = (fp) {0};
    for (int k = 0; k < CT_DIGITS; k++) {
        for (int i = 0; i < k; i++)
            sum += (ct_u128) r->digit[i] * p->digit[k - i];
        r->digit[k] = (uint64_t) sum * first & CT_DIGIT_MASK;
        sum = (sum + (ct_u128) r->digit[k] * p->digit[0]) >> CT_DIGIT_BITS;
    }
}

CT_CALLED void ct_modulus_init(ct_modulus *m, const uint64_t *p, int words)
{
    m->words = words;
    memcpy(m->stored, p, words * sizeof *p);
    fp_unpack(&m->p, p, 0, m);
    m->reciprocal = 1 / head(&m->p);
    for (int i = 0; i < CT_LIMBS; i++)
        m->offset.limb[i] = m->p.limb[i] * CT_OFFSET_MULTIPLE;
    carry_fully(&m->offset);
    fp inverse;
    negative_inverse(&inverse, &m->p);
    to_windows(&m->inverse, &inverse);
    to_windows(&m->p_windows, &m->p);
}
