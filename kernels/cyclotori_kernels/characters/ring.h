/* Gaussian or Eisenstein integers x + y theta, and the laws of their residue symbols.
 *
 * ORDER is 4 for theta = i, and 3 for theta = omega. The ramified prime is 1 + i or 1 - omega. An
 * element prime to it is primary if it is 1 modulo (1 + i)^3, or modulo 3. */
#include "multiprecision.h"

enum {
    EISENSTEIN = ORDER == 3,           /* theta^2 = -1 - EISENSTEIN theta */
    CONDUCTOR = EISENSTEIN ? 9 : 16,   /* the laws depend on elements modulo this */
    NOT_COPRIME = -1,
};

typedef struct {
    mpz_t x, y;
} quadratic;

typedef struct {
    mpz_t norm, other;
    quadratic quotient;
} scratch;

/* z = theta^unit ramified^power z', with z' primary, up to a sign if ORDER is 3. The symbols of
 * theta and of the ramified prime modulo z' have the exponents of_unit and of_prime. */
typedef struct {
    int unit, power, of_unit, of_prime;
} parts;

CT_INLINE bool is_zero(const quadratic *z)
{
    return !mpz_sgn(z->x) && !mpz_sgn(z->y);
}

CT_INLINE bool is_one(const quadratic *z)
{
    return !mpz_sgn(z->y) && !mpz_cmp_ui(z->x, 1);
}

CT_INLINE void swap(quadratic *a, quadratic *b)
{
    mpz_swap(a->x, b->x);
    mpz_swap(a->y, b->y);
}

/* Of the longer coordinate; 1 for zero. */
CT_INLINE long bit_length(const quadratic *z)
{
    const long top = (long) (mpz_size(z->x) > mpz_size(z->y) ? mpz_size(z->x) : mpz_size(z->y)) - 1;
    if (top < 0)
        return 1;
    return 64 * top + 64 - __builtin_clzll(mpz_getlimbn(z->x, top) | mpz_getlimbn(z->y, top));
}

CT_INLINE int residue(mpz_srcptr x)
{
    if (EISENSTEIN)
        return mpz_fdiv_ui(x, CONDUCTOR);
    return mpz_sgn(x) * mpz_getlimbn(x, 0) % CONDUCTOR;
}

CT_INLINE void set_norm(mpz_t r, const quadratic *z)
{
    mpz_mul(r, z->x, z->x);
    mpz_addmul(r, z->y, z->y);
    if (EISENSTEIN)
        mpz_submul(r, z->x, z->y);
}

/* work->quotient = a/b, with each coordinate rounded. */
static void round_quotient(scratch *work, const quadratic *a, const quadratic *b)
{
    quadratic *q = &work->quotient;
    set_norm(work->norm, b);
    mpz_mul(q->x, a->x, b->x);
    mpz_addmul(q->x, a->y, b->y);
    mpz_mul(q->y, a->y, b->x);
    mpz_mul(work->other, a->x, b->y);
    mpz_sub(q->y, q->y, work->other);
    if (EISENSTEIN)
        mpz_sub(q->x, q->x, work->other);
    mpz_tdiv_q_2exp(work->other, work->norm, 1);
    for (int i = 0; i < 2; i++) { /* truncating is the fastest division, so round away from 0 first */
        mpz_ptr c = i ? q->y : q->x;
        mpz_sgn(c) < 0 ? mpz_sub(c, c, work->other) : mpz_add(c, c, work->other);
        mpz_tdiv_q(c, c, work->norm);
    }
}

/* a -= work->quotient b. */
static void subtract_multiple(scratch *work, quadratic *a, const quadratic *b)
{
    const quadratic *q = &work->quotient;
    mpz_mul(work->other, q->y, b->y);
    mpz_submul(a->x, q->x, b->x);
    mpz_add(a->x, a->x, work->other);
    mpz_submul(a->y, q->x, b->y);
    mpz_submul(a->y, q->y, b->x);
    if (EISENSTEIN)
        mpz_add(a->y, a->y, work->other);
}

/* The paper's Red: a becomes its remainder, of norm at most 3/4 of b's. */
CT_INLINE void reduce(scratch *work, quadratic *a, const quadratic *b)
{
    round_quotient(work, a, b);
    subtract_multiple(work, a, b);
}

/* z /= theta. */
CT_INLINE void turn(quadratic *z)
{
    mpz_swap(z->x, z->y);
    mpz_neg(z->y, z->y);
    if (EISENSTEIN)
        mpz_add(z->x, z->x, z->y);
}

#if ORDER == 4
/* Make z != 0 primary. As 2 = i^3 (1 + i)^2, whole twos go by a shift: the paper's Section 4.2. */
static parts split(CT_UNUSED scratch *work, quadratic *z)
{
    const mp_bitcnt_t in_x = mpz_scan1(z->x, 0), in_y = mpz_scan1(z->y, 0);
    const mp_bitcnt_t twos = in_x < in_y ? in_x : in_y;
    parts found = {.unit = 3 * twos % 4, .power = 2 * twos % 4};
    mpz_tdiv_q_2exp(z->x, z->x, twos);
    mpz_tdiv_q_2exp(z->y, z->y, twos);
    if (in_x == in_y) {
        mpz_add(z->x, z->x, z->y);
        mpz_tdiv_q_2exp(z->x, z->x, 1);
        mpz_sub(z->y, z->y, z->x);
        found.power++;
    }
    for (; residue(z->y) % 2 || (residue(z->x) + residue(z->y)) % 4 != 1; found.unit++)
        turn(z);
    const int a = residue(z->x), b = residue(z->y);
    found.of_unit = (a * a + b * b - 1) / 4 & 3;
    found.of_prime = (a - b - b * b - 1) / 4 & 3;
    return found;
}
#else
static parts split(scratch *work, quadratic *z)
{
    parts found = {0};
    for (; (residue(z->x) + residue(z->y)) % 3 == 0; found.power++) {
        mpz_add(work->other, z->x, z->y);
        mpz_divexact_ui(z->y, work->other, 3);
        mpz_sub(z->x, z->x, z->y);
    }
    for (; residue(z->y) % 3; found.unit++)
        turn(z);
    if (residue(z->x) % 3 == 2) {
        mpz_neg(z->x, z->x);
        mpz_neg(z->y, z->y);
    }
    const int m = residue(z->x) / 3, n = residue(z->y) / 3;
    found.of_unit = (6 - m - n) % 3;
    found.of_prime = m;
    return found;
}
#endif

/* The exponent of the symbol of a's unit and ramified part, modulo the primary part of b. */
CT_INLINE int supplement(parts a, parts b)
{
    return a.unit * b.of_unit + a.power * b.of_prime;
}

/* What exchanging the primary parts of a and b adds to the exponent. */
CT_INLINE int reciprocity(parts a, parts b)
{
    return EISENSTEIN ? 0 : 2 * a.of_unit * b.of_unit;
}
