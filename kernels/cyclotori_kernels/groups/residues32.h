/* Matrices times vectors of L = CT_LENGTH <= 40 balanced residues, for an odd p < 2^32, in AVX2.
 *
 * An entry S of such a product is a sum of L terms below p^2/4, so it can need 68 bits. It is
 * computed twice: exactly modulo 2^64, and roughly in single precision.
 *
 * Bounds  With u = 2^-24, the rough sum is within (L + 3) u L p^2/4 of S. Rounding it gives a q,
 *         of size at most L p/2^18 + 1 < 2^22, for which |S - 2^16 q p| is below
 *         (L + 4) u L p^2/4 + 2^15 p < 2^50. That remainder r is therefore known exactly, and fits
 *         a double. The rounded r/p is off by at most 1/2 + 2^-53 |r|/p, which leaves a residue of
 *         at most p/2 + 1/8: as p is odd, the balanced one. */
#include "common.h"
#include <immintrin.h>

_Static_assert(CT_LENGTH <= 40, "the bounds above, and the registers, need L <= 40");

#define VECTORS ((CT_LENGTH + 7) / 8)
#define ROW (8 * VECTORS)

/* Adding one of these to a small number leaves that number, rounded, in the sum's low bits. */
#define FLOAT_ROUNDER 0x1.8p23f
#define FLOAT_ROUNDER_BITS UINT64_C(0x4B400000)
#define DOUBLE_ROUNDER 0x1.8p52
#define DOUBLE_ROUNDER_BITS UINT64_C(0x4338000000000000)

/* Eight sums are two of these: entries 0, 2, 4, 6, and entries 1, 3, 5, 7. */
typedef uint64_t lanes __attribute__((vector_size(32)));

typedef struct {
    uint64_t p;
    uint64_t offset; /* turns a remainder into a double, and cancels FLOAT_ROUNDER_BITS in q */
    float coarse_inverse;
    double inverse;
} modulus32;

/* A Toeplitz matrix: its entry in row j and column i is number L + j - i here. Numbers 1 to
 * L + ROW - 1 must be balanced residues. */
typedef struct {
    int32_t exact[2 * ROW + 8];
    float rough[2 * ROW + 8];
} toeplitz;

CT_INLINE modulus32 modulus32_for(uint64_t p)
{
    const uint64_t offset = DOUBLE_ROUNDER_BITS + (FLOAT_ROUNDER_BITS * p << 16);
    return (modulus32) {p, offset, (float) (0x1p-16 / p), 1.0 / p};
}

/* From [0, p) to the balanced residue, and from (-p, p) back. */
CT_INLINE int32_t balanced(uint64_t x, const modulus32 *m)
{
    return (int32_t) (x - (m->p & -(uint64_t) (x > m->p / 2)));
}

CT_INLINE uint64_t nonnegative(int64_t x, const modulus32 *m)
{
    return (uint64_t) x + (m->p & (uint64_t) (x >> 63));
}

CT_INLINE __m256i load_eight(const int32_t *x)
{
    return _mm256_loadu_si256((const __m256i *) x);
}

CT_INLINE void store_eight(int32_t *exact, float *rough, __m256i x)
{
    _mm256_storeu_si256((__m256i *) exact, x);
    _mm256_storeu_ps(rough, _mm256_cvtepi32_ps(x));
}

/* The low 32 bits of each lane of q, times p. */
CT_INLINE lanes times_p(lanes q, const modulus32 *m)
{
    return (lanes) _mm256_mul_epu32((__m256i) q, _mm256_set1_epi64x(m->p));
}

/* The balanced residues of eight numbers below 2^50, each with DOUBLE_ROUNDER_BITS added. */
CT_INLINE __m256i reduce_eight(const lanes sums[2], const modulus32 *m)
{
    lanes residues[2];
    CT_UNROLL for (int parity = 0; parity < 2; parity++) {
        __m256d r = (__m256d) sums[parity] - DOUBLE_ROUNDER;
        __m256d q = _mm256_fmadd_pd(r, _mm256_set1_pd(m->inverse), _mm256_set1_pd(DOUBLE_ROUNDER));
        residues[parity] = sums[parity] - times_p((lanes) q, m);
    }
    return _mm256_blend_epi32((__m256i) residues[0], (__m256i) (residues[1] << 32), 0xAA);
}

/* Start eight exact sums at the multiples of -p that their rough values suggest. */
CT_INLINE void start_sums(lanes sums[2], __m256 rough, const modulus32 *m)
{
    lanes q = (lanes) _mm256_fmadd_ps(rough, _mm256_set1_ps(m->coarse_inverse),
                                      _mm256_set1_ps(FLOAT_ROUNDER));
    sums[0] = m->offset - (times_p(q, m) << 16);
    sums[1] = m->offset - (times_p(q >> 32, m) << 16);
}

CT_INLINE void add_products(lanes *sum, __m256i a, __m256i b)
{
    *sum += (lanes) _mm256_mul_epi32(a, b);
    __asm__ volatile("" : "+x"(*sum)); /* a compiler that reorders the sums runs out of registers */
}

/* Vector v of a Toeplitz product gets a[i + 8s] times the window that starts at L + 8(v - s) - i,
 * so one window, for t = v - s, serves several vectors. Whether it serves vector t + s: */
CT_INLINE bool serves(int i, int t, int s)
{
    return t + s >= 0 && t + s < VECTORS && i + 8 * s < CT_LENGTH;
}

CT_INLINE void rough_toeplitz(__m256 sums[VECTORS], const float *a, const toeplitz *b)
{
    CT_UNROLL for (int i = 0; i < 8; i++) {
        CT_UNROLL for (int t = 1 - VECTORS; t < VECTORS; t++) {
            if (CT_LENGTH + 8 * t - i <= 0)
                continue;
            __m256 window = _mm256_loadu_ps(b->rough + CT_LENGTH + 8 * t - i);
            __asm__("" : "+x"(window)); /* one load, not one for each use */
            CT_UNROLL for (int s = 0; s < VECTORS; s++)
                if (serves(i, t, s))
                    sums[t + s] = _mm256_fmadd_ps(_mm256_set1_ps(a[i + 8 * s]), window, sums[t + s]);
        }
    }
}

CT_INLINE void exact_toeplitz(lanes sums[VECTORS][2], const int32_t *a, const toeplitz *b)
{
    CT_UNROLL for (int i = 0; i < 8; i++) {
        __m256i scalars[VECTORS];
        CT_UNROLL for (int s = 0; s < VECTORS; s++)
            scalars[s] = _mm256_set1_epi32(a[i + 8 * s]);
        CT_UNROLL for (int parity = 0; parity < 2; parity++) {
            CT_UNROLL for (int t = 1 - VECTORS; t < VECTORS; t++) {
                if (CT_LENGTH + 8 * t - i <= 0)
                    continue;
                __m256i window = load_eight(b->exact + CT_LENGTH + 8 * t - i + parity);
                __asm__("" : "+x"(window));
                CT_UNROLL for (int s = 0; s < VECTORS; s++)
                    if (serves(i, t, s))
                        add_products(&sums[t + s][parity], scalars[s], window);
            }
        }
        __asm__ volatile("" ::: "memory");
    }
}

/* ROW entries at exact + shift and rough + shift = b times the vector at exact and rough. */
CT_INLINE void apply_toeplitz(int32_t *exact, float *rough, int shift, const toeplitz *b,
                              const modulus32 *m)
{
    __m256 estimates[VECTORS] = {0};
    lanes sums[VECTORS][2];
    rough_toeplitz(estimates, rough, b);
    CT_UNROLL for (int v = 0; v < VECTORS; v++)
        start_sums(sums[v], estimates[v], m);
    exact_toeplitz(sums, exact, b);
    CT_UNROLL for (int v = 0; v < VECTORS; v++)
        store_eight(exact + shift + 8 * v, rough + shift + 8 * v, reduce_eight(sums[v], m));
}

/* ROW entries of r = any matrix times a vector. The matrix is L columns of ROW entries, and one
 * entry more, which is read and ignored. */
CT_INLINE void apply_matrix(int32_t *r, const int32_t *matrix, const int32_t *exact,
                            const float *rough, const modulus32 *m)
{
    __m256 estimates[VECTORS] = {0};
    lanes sums[VECTORS][2];
    for (int i = 0; i < CT_LENGTH; i++) {
        CT_UNROLL for (int v = 0; v < VECTORS; v++) {
            __m256 column = _mm256_cvtepi32_ps(load_eight(matrix + i * ROW + 8 * v));
            estimates[v] = _mm256_fmadd_ps(_mm256_set1_ps(rough[i]), column, estimates[v]);
        }
    }
    CT_UNROLL for (int v = 0; v < VECTORS; v++)
        start_sums(sums[v], estimates[v], m);
    for (int i = 0; i < CT_LENGTH; i++) {
        const __m256i scalar = _mm256_set1_epi32(exact[i]);
        CT_UNROLL for (int v = 0; v < VECTORS; v++)
            CT_UNROLL for (int parity = 0; parity < 2; parity++)
                add_products(&sums[v][parity], scalar, load_eight(matrix + i * ROW + 8 * v + parity));
    }
    CT_UNROLL for (int v = 0; v < VECTORS; v++)
        _mm256_storeu_si256((__m256i *) (r + 8 * v), reduce_eight(sums[v], m));
}
