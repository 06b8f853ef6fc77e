/* A residue symbol by Euclid's algorithm, with its steps batched on leading digits.
 *
 * Let S(a, b) be the symbol of a modulo the part of b that is prime to the ramified prime. Then
 * S(a - qb, b) = S(a, b) for every q, and the reciprocity laws give S(r, b)/S(b, r). That ratio is
 * taken from the classes of r and b modulo CONDUCTOR. If r is divisible by the ramified prime its
 * class leaves something open, but r enters two exchanges, and that part cancels between them
 * (docs/symbols.md). So no factor is ever removed, and a wrong quotient costs only time.
 *
 * Bounds. Digits are integers in doubles, of at most 2^24 + 2^4. The four coordinates of a row of
 * the matrix have squares that sum to less than 2^51, so a new digit is a sum of at most
 * sqrt(10) 2^25.5 (2^24 + 2^4) < 2^52, which is exact. Cut in three it gives parts of at most 2^23,
 * 2^23 and 2^4, which restores the bound. A row is exact too: if a product in it reached 2^53, the
 * row would be far too long. It assumes rounding to nearest; never compile with -ffast-math. */
#include "characters/ring.h"

#define RADIX 0x1p24
#define LONGEST_ROW 0x1p51
#define LONG_ROW 0x1p47 /* past this, a further step would most often be wasted */
#define NEAREST(x) ((x) + 0x1.8p52 - 0x1.8p52)

enum { DIGIT_BITS = 24, HEAD_DIGITS = 4, SPARE_DIGITS = 8 };

typedef double pair __attribute__((vector_size(16)));
typedef double quad __attribute__((vector_size(32)));

/* An exchange adds a dot product of four small numbers from each class. They are packed in bytes,
 * in opposite orders, so that it is the top byte of one product. */
typedef struct {
    uint32_t as_remainder[CONDUCTOR][CONDUCTOR], as_divisor[CONDUCTOR][CONDUCTOR];
} laws;

/* The symbol is theta^exponent S(a, b). A digit holds a.x, a.y, b.x and b.y, like `classes`. */
typedef struct {
    quad *digits;
    int length;
    uint64_t classes[4], exponent;
} state;

static uint32_t bytes(int a, int b, int c, int d)
{
    return a % ORDER | b % ORDER << 8 | c % ORDER << 16 | d % ORDER << 24;
}

/* The exponent of S(r, b)/S(b, r) is supplement(r, b) - supplement(b, r) + reciprocity(r, b). */
static void tabulate(laws *self, scratch *work, quadratic *z)
{
    for (int x = 0; x < CONDUCTOR; x++) {
        for (int y = 0; y < CONDUCTOR; y++) {
            mpz_set_ui(z->x, x || y ? x : CONDUCTOR);
            mpz_set_ui(z->y, y);
            const parts p = split(work, z);
            const int sign = reciprocity((parts) {.of_unit = 1}, p), minus = ORDER - 1;
            self->as_remainder[x][y] = bytes(p.unit, p.power, p.of_unit, p.of_prime);
            self->as_divisor[x][y] = bytes(minus * p.power, minus * p.unit + sign, p.of_prime, p.of_unit);
        }
    }
}

/* Replace (a, b) by (b, r), where r has the class (x, y). */
CT_INLINE void exchange(const laws *self, state *s, uint64_t x, uint64_t y)
{
    s->exponent += self->as_remainder[x][y] * self->as_divisor[s->classes[2]][s->classes[3]] >> 24;
    s->classes[0] = s->classes[2];
    s->classes[1] = s->classes[3];
    s->classes[2] = x;
    s->classes[3] = y;
}

/* For x between -2^40 and 2^40, in two's complement. */
CT_INLINE uint64_t class_of(uint64_t x)
{
    return (x + ((uint64_t) CONDUCTOR << 40)) % CONDUCTOR;
}

static void to_digits(state *s, const quadratic *a, const quadratic *b)
{
    const long bits = bit_length(a) > bit_length(b) ? bit_length(a) : bit_length(b);
    mpz_srcptr values[] = {a->x, a->y, b->x, b->y};
    s->length = bits / DIGIT_BITS + 1;
    for (int c = 0; c < 4; c++) {
        const uint64_t *words = (const uint64_t *) mpz_limbs_read(values[c]);
        const int count = mpz_size(values[c]), sign = mpz_sgn(values[c]);
        for (int k = 0; k < s->length; k += 2) {
            const uint64_t two = ct_bits(words, count, DIGIT_BITS * k), mask = (1 << DIGIT_BITS) - 1;
            s->digits[k][c] = sign * (int) (two & mask);
            s->digits[k + 1][c] = sign * (int) (two >> DIGIT_BITS & mask);
        }
    }
}

static void from_digits(const state *s, quadratic *a, quadratic *b)
{
    mpz_ptr values[] = {a->x, a->y, b->x, b->y};
    const int count = DIGIT_BITS * s->length / 64 + 2;
    for (int c = 0; c < 4; c++) {
        mp_ptr words = mpz_limbs_write(values[c], count);
        ct_i128 carry = 0;
        for (int i = 0, k = 0; i < count; i++, carry >>= 64) {
            for (; k < s->length && DIGIT_BITS * k < 64 * (i + 1); k++)
                carry += (int64_t) s->digits[k][c] * ((ct_i128) 1 << (DIGIT_BITS * k - 64 * i));
            words[i] = (mp_limb_t) carry;
        }
        if (carry < 0)
            mpn_neg(words, words, count);
        mpz_limbs_finish(values[c], carry < 0 ? -count : count);
    }
}

CT_INLINE double sum_of_squares(quad x)
{
    const pair low = {x[0], x[1]}, high = {x[2], x[3]}, sum = high * high + low * low;
    return sum[0] + sum[1];
}

/* Multiply the digits by the matrix with these columns, and drop what leading digits it frees. */
CT_INLINE void apply(state *s, const quad columns[4])
{
    quad *digits = s->digits, next = {0}, after = {0};
    for (int k = 0; k < s->length; k++) {
        const quad sum = columns[0] * digits[k][0] + columns[1] * digits[k][1] +
                         columns[2] * digits[k][2] + columns[3] * digits[k][3];
        const quad upper = NEAREST(sum * (1 / RADIX)), high = NEAREST(sum * (1 / RADIX / RADIX));
        digits[k] = sum - upper * RADIX + next;
        next = upper - high * RADIX + after;
        after = high;
    }
    digits[s->length] = next;
    for (s->length += 2; s->length > 1; s->length--) {
        const quad joined = after * RADIX + digits[s->length - 2];
        if (sum_of_squares(joined) > RADIX * RADIX)
            break;
        after = joined;
    }
    digits[s->length - 1] = after;
}

/* Take as many steps as the leading digits allow, and return their number. A row (p, q) stands for
 * pa + qb, and is kept with its product by theta. */
CT_INLINE int batch(const laws *self, state *s)
{
    const quad *top = s->digits + s->length;
    const quad head = (top[-1] * RADIX + top[-2]) * (RADIX * RADIX) + (top[-3] * RADIX + top[-4]);
    const double bar = EISENSTEIN ? head[2] - head[3] : head[2];
    pair z = (pair) {head[0] * bar + head[1] * head[3], head[1] * head[2] - head[0] * head[3]} /
             (head[2] * bar + head[3] * head[3]);
    quad a = {1, 0, 0, 0}, a_turned = {0, 1, 0, 0}, b = {0, 0, 1, 0}, b_turned = {0, 0, 0, 1};
    int steps = 0;
    for (double size = 1; size < LONG_ROW; steps++) {
        /* z = 1/(z - q) comes first, since the time of a step is its latency. */
        const pair q = NEAREST(z), rest = z - q, swapped = {rest[1], rest[0]};
        const pair conjugate = {EISENSTEIN ? rest[0] - rest[1] : rest[0], -rest[1]};
        z = conjugate / (rest * rest + swapped * (EISENSTEIN ? swapped - rest : swapped));

        const double qx = q[0], qy = q[1];
        const quad r = a - qx * b - qy * b_turned;
        size = sum_of_squares(r);
        if (!(size < LONGEST_ROW)) /* or NaN */
            break;
        const quad r_turned = a_turned - (EISENSTEIN ? qx - qy : qx) * b_turned + qy * b;
        a = b;
        a_turned = b_turned;
        b = r;
        b_turned = r_turned;

        const int64_t u = (int64_t) qx, v = (int64_t) qy;
        const uint64_t *c = s->classes;
        exchange(self, s, class_of(c[0] - u * c[2] + v * c[3]),
                 class_of(c[1] - (u - EISENSTEIN * v) * c[3] - v * c[2]));
    }
    if (steps) {
        const quad columns[] = {{a[0], a[1], b[0], b[1]},
                                {a_turned[0], a_turned[1], b_turned[0], b_turned[1]},
                                {a[2], a[3], b[2], b[3]},
                                {a_turned[2], a_turned[3], b_turned[2], b_turned[3]}};
        apply(s, columns);
    }
    return steps;
}

/* One step of any size. The quotient is taken from 64 bits more than it has, which is enough to
 * shrink the norm, and keeps the step linear in the operands' length. */
static void long_step(const laws *self, scratch *work, state *s, quadratic z[4])
{
    const long excess = bit_length(&z[0]) - bit_length(&z[1]);
    const long unused = bit_length(&z[1]) - (excess > 0 ? excess : 0) - 64;
    for (int i = 0; i < 2 && unused > 0; i++) {
        mpz_tdiv_q_2exp(z[2 + i].x, z[i].x, unused);
        mpz_tdiv_q_2exp(z[2 + i].y, z[i].y, unused);
    }
    const quadratic *leading = unused > 0 ? z + 2 : z;
    round_quotient(work, leading, leading + 1);
    subtract_multiple(work, &z[0], &z[1]);
    exchange(self, s, residue(z[0].x), residue(z[0].y));
    swap(&z[0], &z[1]);
}

/* z[0] and z[1] are a and b, and the rest is scratch. `memory` has room for the digits of b, and
 * for HEAD_DIGITS + SPARE_DIGITS + 1 more. Batches have a budget, after which long steps alone
 * would finish; so it ends whatever the doubles do. */
static int lehmer(const laws *self, scratch *work, quadratic z[4], quad *memory, uint64_t *steps)
{
    const int most_digits = bit_length(&z[1]) / DIGIT_BITS + SPARE_DIGITS - 2;
    state s = {.digits = memory + HEAD_DIGITS, .classes = {0, 0, residue(z[1].x), residue(z[1].y)}};
    memset(memory, 0, HEAD_DIGITS * sizeof *memory);
    for (int budget = 4 * most_digits; !is_zero(&z[1]);) {
        long_step(self, work, &s, z);
        ++*steps;
        if (budget <= 0 || bit_length(&z[0]) / DIGIT_BITS >= most_digits)
            continue;
        to_digits(&s, &z[0], &z[1]);
        state fast = s; /* its address stays here, so it can live in registers */
        for (int taken = 1; taken && fast.length <= most_digits && budget > 0; budget -= taken > 0)
            *steps += taken = batch(self, &fast);
        s = fast;
        from_digits(&s, &z[0], &z[1]);
    }
    if (bit_length(&z[0]) > 1)
        return NOT_COPRIME;
    set_norm(work->norm, &z[0]);
    return mpz_cmp_ui(work->norm, 1) ? NOT_COPRIME : (int) (s.exponent % ORDER);
}
