/* F_q[Y]/(Y^m - alpha), over F_q = Z[X]/(X^n + 1, M) or a quotient of it, by an FFT in doubles.
 *
 * An element is a polynomial in X and Y with small integer coefficients. A product c is reduced to
 * c - M round(c/M), which has no Montgomery factor. docs/amns.md proves that the result is exact
 * for all operands under a bound that amns/spectral.py checks for each field. It assumes rounding
 * to nearest: never compile this with -ffast-math.
 *
 * X^k and X^(k + n/2) make one complex number, so that a row, the coefficient of one Y^j, lies in
 * C[X]/(X^(n/2) - i). A stage of a transform splits Z^L - w^2 into Z^(L/2) - w and Z^(L/2) + w.
 * Elements are kept transformed in X, and in Y too if m is a power of two. The shape is given by
 *     DEGREE      n, a power of two, at least 4 LANES
 *     EXTENSION   m
 *     LANES       2, 4 or 8 doubles to a vector */
#include "common.h"

#define LANE_STAGES (LANES == 8 ? 3 : LANES / 2)
#define IN_Y_TOO ((EXTENSION & (EXTENSION - 1)) == 0)

enum {
    WIDTH = DEGREE / 2 / LANES,       /* the complex vectors of a row */
    RADIX = LANES == 8 ? 8 : 4,       /* this many stay in registers */
    TOGETHER = EXTENSION % 4 ? 2 : 4, /* short rows go several at a time, to hide latency */
    BATCH = WIDTH <= 4 ? TOGETHER : 1,
    ROWS = (EXTENSION + 1) / 2 * 2,   /* a last odd row is zero */
    STRIDE = ROWS + 1,                /* so that a row does not fall into one set of the cache */
};

typedef double reals __attribute__((vector_size(8 * LANES)));

typedef struct {
    reals re, im;
} complexes;

typedef struct {
    double re, im;
} root;

typedef struct {
    complexes column[WIDTH][STRIDE];
} element;

/* Entry k of a tree is the w of node k, whose children are 2k and 2k + 1. */
typedef struct {
    complexes lane_roots[LANE_STAGES][WIDTH / 2];
    complexes multiplier[WIDTH]; /* the spectrum of M, over the gain of an inverse transform */
    complexes divisor[WIDTH];    /* that of 1/M, over the gain of both inverse transforms */
    root x_tree[WIDTH], x_inverses[WIDTH], y_tree[EXTENSION], y_inverses[EXTENSION];
    double alpha;
} context;

typedef char workspace;

CT_INLINE complexes broadcast(root z)
{
    return (complexes) {z.re - (reals) {0}, z.im - (reals) {0}};
}

CT_INLINE complexes times(complexes a, complexes b)
{
    return (complexes) {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

/* The nearest integers, for values below 2^51. */
CT_INLINE reals nearest(reals x)
{
    return x + 0x1.8p52 - 0x1.8p52;
}

/* (u, v) = (u + wv, u - wv), in six multiply-adds. */
CT_INLINE void split(complexes *u, complexes *v, complexes w)
{
    const complexes sum = {u->re + v->re * w.re - v->im * w.im,
                           u->im + v->re * w.im + v->im * w.re};
    *v = (complexes) {2 * u->re - sum.re, 2 * u->im - sum.im};
    *u = sum;
}

/* (u, v) = (u + v, (u - v) w): with 1/w, twice the inverse of split. */
CT_INLINE void merge(complexes *u, complexes *v, complexes w)
{
    const complexes difference = {u->re - v->re, u->im - v->im};
    *u = (complexes) {u->re + v->re, u->im + v->im};
    *v = times(difference, w);
}

/* The stages that cut each block of `size` vectors, among `length`, into `radix` parts. */
CT_INLINE void pass(complexes *x, int length, int size, int radix, const root *tree, bool backward)
{
    const int step = size / radix, stages = __builtin_ctz(radix);
    _Pragma("GCC unroll 4")
    for (int first = 0; first < length / radix; first++) {
        const int block = first / step, node = length / size + block;
        complexes t[RADIX], *start = x + block * size + first % step;
        CT_UNROLL
        for (int i = 0; i < radix; i++)
            t[i] = start[i * step];
        CT_UNROLL
        for (int turn = 0; turn < stages; turn++) {
            const int stage = backward ? stages - 1 - turn : turn, half = radix >> (stage + 1);
            CT_UNROLL
            for (int pair = 0; pair < radix / 2; pair++) {
                const int group = pair / half, i = pair + group * half;
                const complexes w = broadcast(tree[(node << stage) + group]);
                backward ? merge(&t[i], &t[i + half], w) : split(&t[i], &t[i + half], w);
            }
        }
        CT_UNROLL
        for (int i = 0; i < radix; i++)
            start[i * step] = t[i];
    }
}

/* Transform across `length` vectors. Backward, with the inverted tree, the gain is `length`. */
CT_INLINE void transform(complexes *x, int length, const root *tree, bool backward)
{
    const int depth = __builtin_ctz(RADIX), passes = (__builtin_ctz(length) + depth - 1) / depth;
    CT_UNROLL
    for (int turn = 0; turn < passes; turn++) {
        const int size = length >> depth * (backward ? passes - 1 - turn : turn);
        pass(x, length, size, size < RADIX ? size : RADIX, tree, backward);
    }
}

/* Swap the lanes of u that have the bit `distance` with those of v that lack it. */
CT_INLINE void exchange(reals *u, reals *v, int distance)
{
#define LOW(i, d) ((i) & (d) ? LANES + (i) - (d) : (i))
#define HIGH(i, d) ((i) & (d) ? LANES + (i) : ((i) + (d)) % LANES)
#if LANES == 8
#define INDICES(f, d) f(0, d), f(1, d), f(2, d), f(3, d), f(4, d), f(5, d), f(6, d), f(7, d)
#elif LANES == 4
#define INDICES(f, d) f(0, d), f(1, d), f(2, d), f(3, d)
#else
#define INDICES(f, d) f(0, d), f(1, d)
#endif
#if defined(__clang__) || __GNUC__ >= 12
#define SHUFFLE(f, d) __builtin_shufflevector(a, b, INDICES(f, d))
#else
    typedef int64_t indices __attribute__((vector_size(8 * LANES)));
#define SHUFFLE(f, d) __builtin_shuffle(a, b, (indices) {INDICES(f, d)})
#endif
    const reals a = *u, b = *v;
    *u = distance == 1 ? SHUFFLE(LOW, 1) : distance == 2 ? SHUFFLE(LOW, 2) : SHUFFLE(LOW, 4);
    *v = distance == 1 ? SHUFFLE(HIGH, 1) : distance == 2 ? SHUFFLE(HIGH, 2) : SHUFFLE(HIGH, 4);
}

typedef complexes batch[BATCH][WIDTH];

#define FOR_BATCH(row, k)                     \
    CT_UNROLL                                 \
    for (int row = 0; row < BATCH; row++)     \
        _Pragma("GCC unroll 16") for (int k = 0; k < WIDTH; k++)

/* The last stages in X pair lanes, so neighbouring vectors first exchange half of theirs. */
CT_INLINE void lane_stages(const context *self, batch x, bool backward)
{
    _Pragma("GCC unroll 8")
    for (int k = 0; k < WIDTH; k += 2) {
        CT_UNROLL
        for (int turn = 0; turn < LANE_STAGES; turn++) {
            const int stage = backward ? LANE_STAGES - 1 - turn : turn;
            const complexes w = self->lane_roots[stage][k / 2];
            CT_UNROLL
            for (int row = 0; row < BATCH; row++) {
                complexes *u = &x[row][k], *v = u + 1;
                if (backward)
                    merge(u, v, (complexes) {w.re, -w.im});
                exchange(&u->re, &v->re, LANES >> (stage + 1));
                exchange(&u->im, &v->im, LANES >> (stage + 1));
                if (!backward)
                    split(u, v, w);
            }
        }
    }
}

CT_INLINE void forward_in_x(const context *self, batch x)
{
    CT_UNROLL
    for (int row = 0; row < BATCH; row++)
        transform(x[row], WIDTH, self->x_tree, false);
    lane_stages(self, x, false);
}

CT_INLINE void backward_in_x(const context *self, batch x)
{
    lane_stages(self, x, true);
    CT_UNROLL
    for (int row = 0; row < BATCH; row++)
        transform(x[row], WIDTH, self->x_inverses, true);
}

CT_CALLED void forward_in_y(const context *self, element *r)
{
    for (int k = 0; IN_Y_TOO && k < WIDTH; k++)
        transform(r->column[k], EXTENSION, self->y_tree, false);
}

CT_INLINE void backward_in_y(const context *self, complexes *column)
{
    if (IN_Y_TOO)
        transform(column, EXTENSION, self->y_inverses, true);
}

/* Given the rows of u = c/M, transformed in X, make r the element M (u - round u). */
CT_CALLED void reduce(const context *self, element *r)
{
    for (int j = 0; j < ROWS; j += BATCH) {
        batch x;
        FOR_BATCH(row, k)
            x[row][k] = r->column[k][j + row];
        backward_in_x(self, x);
        FOR_BATCH(row, k) {
            x[row][k].re -= nearest(x[row][k].re);
            x[row][k].im -= nearest(x[row][k].im);
        }
        forward_in_x(self, x);
        FOR_BATCH(row, k)
            x[row][k] = times(x[row][k], self->multiplier[k]);
        backward_in_x(self, x);
        FOR_BATCH(row, k)
            x[row][k] = (complexes) {nearest(x[row][k].re), nearest(x[row][k].im)};
        forward_in_x(self, x);
        FOR_BATCH(row, k)
            r->column[k][j + row] = x[row][k];
    }
    forward_in_y(self, r);
}

/* r = a b divisor modulo Y^m - alpha, by the schoolbook method. */
CT_INLINE void convolve(const context *self, complexes *r, const complexes *a, const complexes *b,
                        complexes divisor)
{
    complexes left[EXTENSION], right[2 * EXTENSION];
    for (int j = 0; j < EXTENSION; j++) {
        left[j] = times(a[j], divisor);
        right[j] = (complexes) {b[j].re * self->alpha, b[j].im * self->alpha};
        right[EXTENSION + j] = b[j];
    }
    for (int j = 0; j < EXTENSION; j++) {
        complexes by_real = {{0}, {0}}, by_imaginary = {{0}, {0}};
        _Pragma("GCC unroll 8")
        for (int i = 0; i < EXTENSION; i++) {
            const complexes z = right[EXTENSION + j - i];
            by_real.re += left[i].re * z.re;
            by_real.im += left[i].re * z.im;
            by_imaginary.re += left[i].im * z.im;
            by_imaginary.im += left[i].im * z.re;
        }
        r[j] = (complexes) {by_real.re - by_imaginary.re, by_real.im + by_imaginary.im};
    }
}

/* Zero the rows past the last, which may be uninitialised memory. */
CT_INLINE void pad(complexes *column)
{
    for (int j = EXTENSION; j < STRIDE; j++)
        column[j] = (complexes) {{0}, {0}};
}

CT_CALLED void multiply(const context *self, CT_UNUSED workspace *work, element *r,
                        const element *a, const element *b)
{
    for (int k = 0; k < WIDTH; k++) {
        const complexes divisor = self->divisor[k];
        if (IN_Y_TOO) {
            _Pragma("GCC unroll 16")
            for (int j = 0; j < EXTENSION; j++)
                r->column[k][j] = times(times(a->column[k][j], b->column[k][j]), divisor);
        } else {
            convolve(self, r->column[k], a->column[k], b->column[k], divisor);
        }
        pad(r->column[k]);
        backward_in_y(self, r->column[k]);
    }
    reduce(self, r);
}

CT_CALLED void add(const context *self, CT_UNUSED workspace *work, element *r, const element *a,
                   const element *b, int sign)
{
    const double factor = sign;
    for (int k = 0; k < WIDTH; k++) {
        for (int j = 0; j < STRIDE; j++) {
            const complexes x = a->column[k][j], y = b->column[k][j];
            const complexes sum = {x.re + factor * y.re, x.im + factor * y.im};
            r->column[k][j] = times(sum, self->divisor[k]);
        }
        backward_in_y(self, r->column[k]);
    }
    reduce(self, r);
}

#include "amns/entries.h"

/* Where the coefficient of Y^j X^i lies before the transforms, counted in doubles. */
CT_INLINE size_t place(int j, int i)
{
    const int slot = i % (DEGREE / 2), part = i / (DEGREE / 2);
    return (((size_t) slot / LANES * STRIDE + j) * 2 + part) * LANES + slot % LANES;
}

CT_CALLED void transform_rows(const context *self, element *r, bool backward)
{
    for (int j = 0; j < ROWS; j += BATCH) {
        batch x;
        FOR_BATCH(row, k)
            x[row][k] = r->column[k][j + row];
        backward ? backward_in_x(self, x) : forward_in_x(self, x);
        FOR_BATCH(row, k)
            r->column[k][j + row] = x[row][k];
    }
}

/* out = the element whose reduced coefficients are a: m rows of n signed words. */
CT_ENTRY(ct_from_coefficients, context, self)
{
    element *r = ct_allocate(sizeof *r);
    if (!r)
        return CT_NO_MEMORY;
    for (int at = 0; at < EXTENSION * DEGREE; at++)
        ((double *) r)[place(at / DEGREE, at % DEGREE)] = (double) (int64_t) a[at];
    transform_rows(self, r, false);
    forward_in_y(self, r);
    memcpy(out, r, sizeof *r);
    free(r);
    return CT_OK;
}

/* The inverse of ct_from_coefficients. */
CT_ENTRY(ct_coefficients, context, self)
{
    const double scale = 1.0 / (DEGREE / 2 * (IN_Y_TOO ? EXTENSION : 1));
    element *r = ct_allocate(sizeof *r);
    if (!r)
        return CT_NO_MEMORY;
    memcpy(r, a, sizeof *r);
    for (int k = 0; k < WIDTH; k++)
        backward_in_y(self, r->column[k]);
    transform_rows(self, r, true);
    for (int at = 0; at < EXTENSION * DEGREE; at++) {
        const reals x = ((double *) r)[place(at / DEGREE, at % DEGREE)] * scale - (reals) {0};
        out[at] = (uint64_t) (int64_t) nearest(x)[0];
    }
    free(r);
    return CT_OK;
}
