/* Limbs for limbs.h in plain C: 64-bit limbs, 128-bit columns, one residue at a time.
 * Both types are unsigned, so that sums may wrap, and are read as two's complement. */
#include "common.h"

#define CT_LANES 1
#define CT_REGISTER_LIMBS CT_LIMBS
#define CT_ABREAST 1
#define CT_COLUMN_BIAS 0
#define CT_BALANCED 1

typedef uint64_t limb;
typedef ct_u128 column;

/* Fix the order of a sum; a compiler that reassociates it runs out of registers. */
#define column_pin(c) __asm__("" : "+r"(c))

CT_INLINE column limb_product(limb a, limb b)
{
    return (column) ((ct_i128) (int64_t) a * (int64_t) b);
}

CT_INLINE column limb_widen(limb a)
{
    return (column) (int64_t) a;
}

CT_INLINE column column_shift(column c)
{
    return (column) ((ct_i128) c >> CT_LIMB_BITS);
}

CT_INLINE limb limb_shift(limb a, int down)
{
    return (limb) ((int64_t) a >> down);
}

/* -1/p in the position that limb_quotient wants. */
CT_INLINE limb limb_inverse(uint64_t inverse)
{
    return inverse << (64 - CT_LIMB_BITS);
}

/* The balanced residue of -c/p modulo 2^CT_LIMB_BITS. */
CT_INLINE limb limb_quotient(column c, limb inverse)
{
    return (limb) ((int64_t) ((limb) c * inverse) >> (64 - CT_LIMB_BITS));
}

CT_INLINE limb limb_from_lanes(const int64_t *lanes)
{
    return (limb) lanes[0];
}

CT_INLINE int64_t limb_lane(limb a, CT_UNUSED int lane)
{
    return (int64_t) a;
}
