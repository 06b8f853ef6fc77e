/* Powers on traces: LUC if CT_TRACE_SIZE is 1, XTR if it is 2.
 *
 * A trace is CT_TRACE_SIZE residues. The generated routines, with elements standing for their
 * traces, are
 *     trace_double(r, x)                 x^2
 *     trace_add(r, x, y, x/y [, x/y^2])  xy; the last argument is for XTR
 *     trace_invert(r, x)                 1/x
 *     trace_identity(r)                  1
 *     trace_step(r, x, y, x/y)           x^2 and xy, for LUC
 * sage/cyclotori/exponents/chains.py has the same algorithms in Python. */
#include "multiprecision.h"
#include "prime_field/context.h"

#define CT_XTR (CT_TRACE_SIZE == 2)
#define CT_GIVEN (CT_TRACE_SIZE + 2) /* the traces that determine a double power */

typedef struct {
    fp c[CT_TRACE_SIZE];
} trace;

/* The traces of u, v, u/v and, for XTR alone, u/v^2. */
typedef struct {
    trace u, v, quotient, second;
} chain_state;

CT_INLINE void add(trace *r, const trace *x, const trace *y, const trace *quotient,
                   CT_UNUSED const trace *second, const ct_field *field)
{
#if CT_XTR
    trace_add(r->c, x->c, y->c, quotient->c, second->c, field);
#else
    trace_add(r->c, x->c, y->c, quotient->c, field);
#endif
}

#if CT_XTR
/* r = Tr(h^(2^bits) g^(2t + 1 - 2^bits)), where t is the low `bits` bits of e and s holds the
 * traces of h/g, h and hg. Also leave in s the two neighbours of r. */
static void ladder(trace *r, trace s[3], const trace *g, const uint64_t *e, int bits,
                   const ct_field *field)
{
    trace steps[2] = {*g, *g}, far, middle;
    trace_invert(steps[0].c, g->c, field);
    while (bits-- > 0) {
        const int bit = e[bits / 64] >> bits % 64 & 1;
        trace *near = s + 2 * bit, *opposite = s + 2 - 2 * bit;
        trace_invert(far.c, opposite->c, field);
        add(&middle, near, s + 1, steps + bit, &far, field);
        trace_double(near->c, near->c, field);
        trace_double(opposite->c, s[1].c, field);
        s[1] = middle;
    }
    *r = s[1];
}

static void ladder_power(trace *r, const trace *g, const uint64_t *e, int words,
                         const ct_field *field)
{
    uint64_t half[words];
    trace s[3] = {[1] = *g};
    mpn_rshift(MPN(half), MPN(e), words, 1);
    trace_identity(s[0].c, field);
    trace_double(s[2].c, g->c, field);
    ladder(s + 1, s, g, half, ct_bit_length(half, words), field);
    *r = s[e[0] & 1];
}
#else
#include "lucas_ladder.h"

/* r = Tr(h^(2^bits) g^t), with s and t as for XTR. */
static void ladder(trace *r, trace s[3], const trace *g, const uint64_t *e, int bits,
                   const ct_field *field)
{
    fp pair[2] = {s[1].c[0], s[2].c[0]};
    lucas_ladder(pair, g->c, e, bits, field);
    r->c[0] = pair[0];
}

static void ladder_power(trace *r, const trace *g, const uint64_t *e, int words,
                         const ct_field *field)
{
    trace s[3] = {[2] = *g};
    trace_identity(s[1].c, field);
    ladder(r, s, g, e, ct_bit_length(e, words), field);
}
#endif

/* The steps of the Euclidean chain, named by what (u, v) becomes. */

/* (uv, v), or (uv, u) if `keep_u`. */
CT_INLINE void step_product(chain_state *s, bool keep_u, const ct_field *field)
{
    trace product;
    add(&product, &s->u, &s->v, &s->quotient, &s->second, field);
    if (keep_u) {
        if (CT_XTR)
            trace_invert(s->second.c, s->quotient.c, field);
        s->quotient = s->v;
        s->v = s->u;
    } else {
        if (CT_XTR)
            s->second = s->quotient;
        s->quotient = s->u;
    }
    s->u = product;
}

/* (u^2, v) */
static void step_square_u(chain_state *s, const ct_field *field)
{
    trace quotient;
    if (CT_XTR)
        trace_invert(s->second.c, s->second.c, field);
    add(&quotient, &s->u, &s->quotient, &s->v, &s->second, field);
    if (CT_XTR)
        trace_double(s->second.c, s->quotient.c, field);
    s->quotient = quotient;
    trace_double(s->u.c, s->u.c, field);
}

/* (v^2, u) */
static void step_square_v(chain_state *s, const ct_field *field)
{
    trace u = s->u, quotient;
    if (CT_XTR) {
        trace_invert(quotient.c, s->second.c, field);
        trace_double(s->second.c, s->quotient.c, field);
        trace_invert(s->second.c, s->second.c, field);
    } else {
        add(&quotient, &s->quotient, &s->v, &s->u, NULL, field);
    }
    s->quotient = quotient;
    trace_double(s->u.c, s->v.c, field);
    s->v = u;
}

/* (u^2, uv), or (v^2, uv) unless `square_u`. */
static void step_square_and_product(chain_state *s, bool square_u, const ct_field *field)
{
    trace product;
    add(&product, &s->u, &s->v, &s->quotient, &s->second, field);
    if (CT_XTR) {
        trace_double(s->second.c, square_u ? s->v.c : s->u.c, field);
        trace_invert(s->second.c, s->second.c, field);
        if (!square_u)
            trace_invert(s->quotient.c, s->quotient.c, field);
    }
    trace_double(s->u.c, square_u ? s->u.c : s->v.c, field);
    s->v = product;
}

/* Whether x <= 4y, judged by the top 62 bits; x > y, and x has `bits` bits. */
CT_INLINE bool is_near(const uint64_t *x, const uint64_t *y, int words, int bits)
{
    const int at = bits > 62 ? bits - 62 : 0;
    return ct_bits(x, words, at) <= 4 * ct_bits(y, words, at);
}

CT_INLINE void subtract(uint64_t *x, const uint64_t *y, int words)
{
    mpn_sub_n(MPN(x), MPN(x), MPN(y), words);
}

CT_INLINE void halve(uint64_t *x, int words)
{
    mpn_rshift(MPN(x), MPN(x), words, 1);
}

/* r = Tr(u^d v^e) for positive d and e, which are overwritten. Each step keeps u^d v^e as it is,
 * and shrinks d or e, until they meet in a common divisor or a multiple of one. */
static void chain(trace *r, chain_state *s, uint64_t *d, uint64_t *e, int words,
                  const ct_field *field)
{
    for (int order; (order = mpn_cmp(MPN(d), MPN(e), words)) != 0;) {
        const bool d_larger = order > 0;
        uint64_t *larger = d_larger ? d : e, *smaller = d_larger ? e : d;
        const int bits = ct_bit_length(larger, words);
        words = (bits + 63) / 64;

        if (is_near(larger, smaller, words, bits)) {
            step_product(s, d_larger, field);
            subtract(larger, smaller, words);
            d = smaller;
            e = larger;
        } else if (larger[0] & smaller[0] & 1) {
            step_square_and_product(s, d_larger, field);
            subtract(larger, smaller, words);
            halve(larger, words);
            d = larger;
            e = smaller;
        } else {
            uint64_t *even = larger[0] & 1 ? smaller : larger;
            if (even == d) {
                step_square_u(s, field);
            } else {
                step_square_v(s, field);
                e = d;
                d = even;
            }
            halve(even, words);
        }
    }
    step_product(s, false, field);
    if (ct_bit_length(d, words) == 1)
        *r = s->u;
    else
        ladder_power(r, &s->u, d, words, field);
}

static void load_state(chain_state *s, const uint64_t *a, const ct_field *field)
{
    trace *given[] = {&s->u, &s->v, &s->quotient, &s->second};
    for (int i = 0; i < CT_GIVEN; i++)
        a = fp_load(given[i]->c, a, CT_TRACE_SIZE, field);
}

/* out = Tr(g^b) by the ladder. a is Tr(g), and b has n words. */
CT_ENTRY(ct_ladder_power, ct_field, field)
{
    trace g;
    fp_load(g.c, a, CT_TRACE_SIZE, field);
    ladder_power(&g, &g, b, n, field);
    fp_store(out, g.c, CT_TRACE_SIZE, field);
    return CT_OK;
}

/* The same by the chain. Cutting b in the golden ratio makes the first half of the chain
 * Fibonacci steps, the cheapest per bit. */
CT_ENTRY(ct_chain_power, ct_field, field)
{
    if (ct_bit_length(b, n) < 2)
        return ct_ladder_power(field, out, a, b, n);

    uint64_t d[n], e[n];
    mpz_t view, cut;
    mpz_srcptr exponent = ct_view(view, b, n);
    mpz_init2(cut, 128 * n + 64);
    mpz_mul(cut, exponent, exponent);
    mpz_mul_ui(cut, cut, 5);
    mpz_sqrt(cut, cut);
    mpz_sub(cut, cut, exponent);
    mpz_tdiv_q_2exp(cut, cut, 1);
    ct_set_words(d, n, cut);
    mpz_clear(cut);
    mpn_sub_n(MPN(e), MPN(b), MPN(d), n);

    chain_state s;
    trace result;
    fp_load(s.u.c, a, CT_TRACE_SIZE, field);
    s.v = s.u;
    trace_identity(s.quotient.c, field);
    trace_invert(s.second.c, s.u.c, field);
    chain(&result, &s, d, e, n, field);
    fp_store(out, result.c, CT_TRACE_SIZE, field);
    return CT_OK;
}

/* out = Tr(u^d v^e) by the chain. a holds the CT_GIVEN traces of a chain_state; b holds d and e,
 * both positive, in n words each. */
CT_ENTRY(ct_chain_double_power, ct_field, field)
{
    uint64_t exponents[2 * n];
    chain_state s;
    trace result;
    memcpy(exponents, b, sizeof exponents);
    load_state(&s, a, field);
    chain(&result, &s, exponents, exponents + n, n, field);
    fp_store(out, result.c, CT_TRACE_SIZE, field);
    return CT_OK;
}

/* The same by two ladders. b holds d, e and an odd prime l that is the order of u and v, in n words
 * each; l does not divide d. With k the length of l and m = d/2^k modulo l, the first ladder
 * reaches u^(2^k) v^(e/m), and the second raises that to the power m. */
CT_ENTRY(ct_ladder_double_power, ct_field, field)
{
    const int bits = ct_bit_length(b + 2 * n, n);
    uint64_t first[n], second[n];
    mpz_t views[3], shift, m, t;
    mpz_srcptr d = ct_view(views[0], b, n), e = ct_view(views[1], b + n, n);
    mpz_srcptr l = ct_view(views[2], b + 2 * n, n);
    mpz_inits(shift, m, t, NULL);
    mpz_setbit(shift, bits);
    mpz_invert(m, shift, l);
    mpz_mul(m, m, d);
    mpz_mod(m, m, l);
    mpz_invert(t, m, l);
    mpz_mul(t, t, e);
    if (CT_XTR) { /* solve 2t' + 1 - 2^k = t */
        mpz_add(t, t, shift);
        mpz_sub_ui(t, t, 1);
        if (mpz_odd_p(t))
            mpz_add(t, t, l);
        mpz_tdiv_q_2exp(t, t, 1);
    }
    mpz_mod(t, t, l);
    ct_set_words(first, n, t);
    ct_set_words(second, n, m);
    mpz_clears(shift, m, t, NULL);

    chain_state given;
    trace result;
    load_state(&given, a, field);
    trace s[3] = {given.quotient, given.u};
    add(s + 2, &given.u, &given.v, &given.quotient, &given.second, field);
    ladder(&result, s, &given.v, first, bits, field);
    ladder_power(&result, &result, second, n, field);
    fp_store(out, result.c, CT_TRACE_SIZE, field);
    return CT_OK;
}
