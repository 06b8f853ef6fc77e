/* Limbs for limbs.h in AVX2: three residues side by side, one in each 64-bit lane.
 * A limb is the low 32 bits of its lane, read as signed. The fourth lane is idle. */
#include "common.h"
#include <immintrin.h>

#define CT_LANES 3
#define CT_BALANCED 1
#define CT_REGISTER_LIMBS 10
#define CT_ABREAST (CT_LIMBS > 6 ? 2 : 1)

/* AVX2 shifts 64-bit lanes only as unsigned, so a column is shifted with 2^63 added. */
#define CT_COLUMN_BIAS (UINT64_C(1) << 63)

typedef uint64_t limb __attribute__((vector_size(32)));
typedef limb column;

/* Fix the order of a sum; a compiler that reassociates it runs out of registers. */
#define column_pin(c) __asm__("" : "+x"(c))

/* Lanes i, j, k of (a, b), where those of b count from 4. */
#ifdef __clang__
#define limb_shuffle(a, b, i, j, k) __builtin_shufflevector(a, b, i, j, k, 3)
#else
#define limb_shuffle(a, b, i, j, k) __builtin_shuffle(a, b, (limb) {i, j, k, 3})
#endif

CT_INLINE column limb_product(limb a, limb b)
{
    return (column) _mm256_mul_epi32((__m256i) a, (__m256i) b);
}

CT_INLINE column limb_widen(limb a)
{
    return limb_product(a, (limb) {1, 1, 1, 1});
}

CT_INLINE column column_shift(column c)
{
    return c >> CT_LIMB_BITS;
}

CT_INLINE limb limb_shift(limb a, int down)
{
    return (limb) _mm256_srai_epi32((__m256i) a, down);
}

/* -1/p in the position that limb_quotient wants. */
CT_INLINE limb limb_inverse(uint64_t inverse)
{
    return (limb) {0} + (inverse << (32 - CT_LIMB_BITS));
}

/* The balanced residue of -c/p modulo 2^CT_LIMB_BITS. */
CT_INLINE limb limb_quotient(column c, limb inverse)
{
    return (limb) _mm256_srai_epi32((__m256i) limb_product(c, inverse), 32 - CT_LIMB_BITS);
}

CT_INLINE limb limb_from_lanes(const int64_t *lanes)
{
    return (limb) {(uint64_t) lanes[0], (uint64_t) lanes[1], (uint64_t) lanes[2], 0};
}

CT_INLINE int64_t limb_lane(limb a, int lane)
{
    return (int32_t) a[lane];
}
