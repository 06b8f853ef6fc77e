/* F_q[Y]/(Y^m - alpha) in Lagrange form: El Mrabet and Gama, Section 2.3.
 *
 * E is X^n + 1, m divides n, and z = X^(n/m) has order 2m. An element is its values at the powers
 * of z, so the transforms only shift, add and subtract. Besides the macros of vectors.h:
 *     EXTENSION   m
 *     ALPHA       alpha
 *     LAZY        0 for Algorithm 3, whose product has the factor 2m/phi^3;
 *                 1 to reduce only the m coefficients; the factor is 1/phi for a power of two m,
 *                 and 2m/phi otherwise
 * amns/lagrange.py states the bounds, and checks them for each field. */
#include "amns/vectors.h"

enum { POINTS = 2 * EXTENSION, BY_FFT = (EXTENSION & (EXTENSION - 1)) == 0 };

typedef struct {
    amns_vector at[POINTS];
} element;

typedef struct {
    amns_system system;
    element one;
} context;

typedef struct {
    amns_wide products[POINTS], wide[POINTS];
    amns_vector coefficients[POINTS], values[POINTS];
} workspace;

/* Define, for one type of vector,
 *     name_shift: r = u + X^e v for 0 <= e < 2n, by Lemma 2; r may equal u;
 *     name_fft:   out[i] = the sum of X^(eij) in[j stride], for i and j below `length`, a power
 *                 of two, where X^e has that order;
 *     name_dft:   the same for any root, for `outputs` values of i and `inputs` values of j. */
#define DEFINE_TRANSFORMS(name, type)                                                          \
    CT_INLINE void name##_shift(type *r, const type *u, const type *restrict v, int e)         \
    {                                                                                          \
        if (e < DEGREE) {                                                                      \
            for (int k = 0; k < e; k++)                                                        \
                r->c[k] = u->c[k] - v->c[DEGREE - e + k];                                      \
            for (int k = e; k < DEGREE; k++)                                                   \
                r->c[k] = u->c[k] + v->c[k - e];                                               \
        } else {                                                                               \
            for (int k = 0; k < e - DEGREE; k++)                                               \
                r->c[k] = u->c[k] + v->c[2 * DEGREE - e + k];                                  \
            for (int k = e - DEGREE; k < DEGREE; k++)                                          \
                r->c[k] = u->c[k] - v->c[k + DEGREE - e];                                      \
        }                                                                                      \
    }                                                                                          \
    CT_CALLED void name##_fft(type *out, const type *in, int stride, int length, int e)        \
    {                                                                                          \
        const int half = length / 2;                                                           \
        if (half == 1) {                                                                       \
            name##_shift(out, in, in + stride, 0);                                             \
            name##_shift(out + 1, in, in + stride, DEGREE);                                    \
            return;                                                                            \
        }                                                                                      \
        name##_fft(out, in, 2 * stride, half, 2 * e % (2 * DEGREE));                           \
        name##_fft(out + half, in + stride, 2 * stride, half, 2 * e % (2 * DEGREE));           \
        for (int i = 0; i < half; i++) {                                                       \
            const type odd = out[half + i];                                                    \
            name##_shift(out + half + i, out + i, &odd, (i * e + DEGREE) % (2 * DEGREE));      \
            name##_shift(out + i, out + i, &odd, i * e % (2 * DEGREE));                        \
        }                                                                                      \
    }                                                                                          \
    CT_CALLED void name##_dft(type *out, int outputs, const type *in, int inputs, int e)       \
    {                                                                                          \
        for (int i = 0; i < outputs; i++) {                                                    \
            out[i] = in[0];                                                                    \
            for (int j = 1; j < inputs; j++)                                                   \
                name##_shift(out + i, out + i, in + j, i * j * e % (2 * DEGREE));              \
        }                                                                                      \
    }

DEFINE_TRANSFORMS(narrow, amns_vector)
DEFINE_TRANSFORMS(wide, amns_wide)

enum { ROOT = DEGREE / EXTENSION, INVERSE_ROOT = 2 * DEGREE - ROOT };

/* The values of the polynomial whose m coefficients are the first of these 2m vectors. */
static void evaluate(amns_vector *values, amns_vector *coefficients)
{
    if (BY_FFT) {
        memset(coefficients + EXTENSION, 0, EXTENSION * sizeof *coefficients);
        narrow_fft(values, coefficients, 1, POINTS, ROOT);
    } else {
        narrow_dft(values, POINTS, coefficients, EXTENSION, ROOT);
    }
}

static void reduce_vector(const amns_system *system, amns_vector *r, const amns_vector *a)
{
    amns_wide c;
    for (int k = 0; k < DEGREE; k++)
        c.c[k] = a->c[k];
    amns_narrow(system, r, &c);
}

CT_UNUSED static void algorithm_3(const amns_system *system, workspace *work, element *r,
                                  const element *a, const element *b)
{
    amns_vector *c = work->coefficients;
    amns_wide sum;
    for (int i = 0; i < POINTS; i++)
        amns_product(system, &work->values[i], &a->at[i], &b->at[i]);
    if (BY_FFT)
        narrow_fft(c, work->values, 1, POINTS, INVERSE_ROOT);
    else
        narrow_dft(c, POINTS, work->values, POINTS, INVERSE_ROOT);
    for (int j = 0; j < EXTENSION; j++) {
        for (int k = 0; k < DEGREE; k++)
            sum.c[k] = c[j].c[k] + (ct_i128) ALPHA * c[j + EXTENSION].c[k];
        amns_narrow(system, &c[j], &sum);
    }
    evaluate(work->values, c);
    for (int i = 0; i < POINTS; i++)
        reduce_vector(system, &r->at[i], &work->values[i]);
}

/* As z^m = -1, folding by Y^m = alpha multiplies value i by 1 + alpha or by 1 - alpha. */
CT_UNUSED static void lazy_product(const amns_system *system, workspace *work, element *r,
                                   const element *a, const element *b)
{
    for (int i = 0; i < POINTS; i++) {
        amns_convolve(&work->products[i], &a->at[i], &b->at[i]);
        for (int k = 0; k < DEGREE; k++)
            work->products[i].c[k] *= (ct_u128) (i % 2 ? 1 - ALPHA : 1 + ALPHA);
    }
    if (BY_FFT)
        wide_fft(work->wide, work->products, 1, POINTS, INVERSE_ROOT);
    else
        wide_dft(work->wide, EXTENSION, work->products, POINTS, INVERSE_ROOT);
    for (int j = 0; j < EXTENSION; j++) {
        for (int k = 0; BY_FFT && k < DEGREE; k++) /* the division by 2m is exact */
            work->wide[j].c[k] = (ct_i128) work->wide[j].c[k] >> __builtin_ctz(POINTS);
        amns_narrow(system, &work->coefficients[j], &work->wide[j]);
    }
    evaluate(r->at, work->coefficients);
}

static void multiply(const context *self, workspace *work, element *r, const element *a,
                     const element *b)
{
    (LAZY ? lazy_product : algorithm_3)(&self->system, work, r, a, b);
}

static void add(const context *self, workspace *work, element *r, const element *a,
                const element *b, int sign)
{
    for (int i = 0; i < POINTS; i++) {
        if (LAZY)
            narrow_shift(&work->values[i], &a->at[i], &b->at[i], sign < 0 ? DEGREE : 0);
        else
            amns_reduced_sum(&self->system, &work->values[i], &a->at[i], &b->at[i], sign);
    }
    memcpy(r, work->values, sizeof *r);
    if (LAZY)
        multiply(self, work, r, r, &self->one);
}

#include "amns/entries.h"

/* out = the Lagrange form of the polynomial whose m reduced coefficients are a. For Algorithm 3 it
 * is reduced as in line 4, and so divided by phi. */
CT_ENTRY(ct_from_coefficients, context, self)
{
    workspace *work = malloc(sizeof *work);
    if (!work)
        return CT_NO_MEMORY;
    memcpy(work->coefficients, a, EXTENSION * sizeof(amns_vector));
    evaluate(work->values, work->coefficients);
    for (int i = 0; !LAZY && i < POINTS; i++)
        reduce_vector(&self->system, &work->values[i], &work->values[i]);
    memcpy(out, work->values, sizeof(element));
    free(work);
    return CT_OK;
}

/* out = the m coefficients of a, reduced, times 2m/phi. */
CT_ENTRY(ct_coefficients, context, self)
{
    workspace *work = malloc(sizeof *work);
    if (!work)
        return CT_NO_MEMORY;
    for (int at = 0; at < POINTS * DEGREE; at++)
        work->products[at / DEGREE].c[at % DEGREE] = (int64_t) a[at];
    wide_dft(work->wide, EXTENSION, work->products, POINTS, INVERSE_ROOT);
    for (int j = 0; j < EXTENSION; j++)
        amns_narrow(&self->system, &work->coefficients[j], &work->wide[j]);
    memcpy(out, work->coefficients, EXTENSION * sizeof(amns_vector));
    free(work);
    return CT_OK;
}
