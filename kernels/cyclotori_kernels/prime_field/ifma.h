/* Limbs for limbs.h in AVX-512: six residues side by side, one in each 64-bit lane. Two lanes are
 * idle. A limb is read as signed, and counts 2^52 of the one below. */
#include "ifma.h"

#define CT_LANES 6
#define CT_BALANCED 0
#define CT_COLUMN_BIAS 0

typedef ct_vector limb;
typedef limb column;

/* These lanes of (a, b), where those of b count from 8. */
#ifdef __clang__
#define limb_shuffle(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__, 6, 7)
#else
#define limb_shuffle(a, b, ...) __builtin_shuffle(a, b, (limb) {__VA_ARGS__, 6, 7})
#endif

/* Modulo 2^64, which holds the short products of fp_settle. */
#define limb_product(a, b) ((a) * (b))
#define limb_widen(a) (a)
#define limb_shift ct_shift_down
#define column_shift(c) ct_shift_down(c, CT_LIMB_BITS)
#define limb_inverse(inverse) ((limb) {0} + (inverse))
#define limb_lane(a, lane) ((int64_t) (a)[lane])

CT_INLINE limb limb_from_lanes(const int64_t *lanes)
{
    limb a = {0};
    memcpy(&a, lanes, CT_LANES * sizeof *lanes);
    return a;
}
