/* Montgomery arithmetic on N = CT_LIMBS signed limbs of W = CT_LIMB_BITS bits; R = 2^(NW).
 * Include scalar.h or avx2.h first, and columns.h after; or ifma.h, and halves.h after.
 *
 * Sums carry nothing, so the generator writes them limb by limb.
 *
 * Bounds    An fp is "reduced" if its value is at most p and each limb at most 2^(W-1), in
 *           absolute value; with IFMA a limb is at most 2^(W+1). fp_load, fp_reduce and
 *           fp_settle return reduced values. Nothing here checks a bound:
 *           for each formula and shape, cyclotori_native.layouts proves that the
 *           operands of every product fit a limb and the input of every reduction a column.
 *           Sums in between may wrap.
 * Aliasing  An output may equal an input of its own type. */
#include "common.h"

#define CT_COLUMNS (2 * CT_LIMBS - CT_BALANCED)
#define CT_LIMB_MASK ((UINT64_C(1) << CT_LIMB_BITS) - 1)
#define CT_LIMB_HALF ((uint64_t) CT_BALANCED << (CT_LIMB_BITS - 1))
#define CT_MAX_WORDS ((CT_LIMBS * CT_LIMB_BITS + 63) / 64)

typedef struct {
    limb limb[CT_LIMBS];
} fp;

typedef struct {
    column column[CT_COLUMNS];
} fpw;

typedef struct {
    fp p;
    limb inverse, reciprocal;
    int words, head_shift; /* see fp_settle */
    uint64_t stored[CT_MAX_WORDS];
} ct_modulus;

/* Reduce a sum of weight below 2^11, for N > 1 and p >= 2^((N-2)W + 15), by subtracting the nearest
 * multiple of p or the next. The quotient comes from the two top limbs, shifted so that p has 16
 * bits; its error is below 2^11/2^13, beside the rounding. */
CT_PRODUCT void fp_settle(fp *r, const fp *a, const ct_modulus *m)
{
    const uint64_t bias = CT_COLUMN_BIAS, carried_bias = bias >> CT_LIMB_BITS;
    const int up = m->head_shift, rest = CT_LIMB_BITS - up;
    const limb top = a->limb[CT_LIMBS - 1], next = a->limb[CT_LIMBS > 1 ? CT_LIMBS - 2 : 0];
    const limb head = up < 0 ? limb_shift(top, -up) : (top << up) + limb_shift(next, rest);
    const uint64_t offset = (UINT64_C(1) << 62) + (UINT64_C(1) << 31);
    const limb q = (limb) ((limb_product(head, m->reciprocal) + offset) >> 32) - (1 << 30);
    column carry = (column) {0} + carried_bias;
    CT_UNROLL for (int i = 0; i < CT_LIMBS; i++) {
        const column sum = limb_widen(a->limb[i]) - limb_product(q, m->p.limb[i]) - carried_bias;
        if (i < CT_LIMBS - 1) {
            carry += sum + (bias + CT_LIMB_HALF);
            r->limb[i] = ((limb) carry & CT_LIMB_MASK) - CT_LIMB_HALF;
            carry = column_shift(carry);
        } else {
            r->limb[i] = (limb) (carry + sum);
        }
    }
}

/* r = a as an integer, so that reducing r divides a by R. */
CT_INLINE void fpw_widen(fpw *r, const fp *a, CT_UNUSED const ct_modulus *m)
{
    CT_UNROLL for (int k = 0; k < CT_COLUMNS; k++)
        r->column[k] = k < CT_LIMBS ? limb_widen(a->limb[k]) : (column) {0};
}

/* Cut one integer of m->words words per lane into balanced limbs; lane i starts at a + i step. */
CT_CALLED void fp_unpack(fp *r, const uint64_t *a, int step, const ct_modulus *m)
{
    int64_t digits[CT_LIMBS][CT_LANES];
    for (int lane = 0; lane < CT_LANES; lane++, a += step) {
        uint64_t padded[CT_MAX_WORDS], carry = 0;
        CT_UNROLL for (int i = 0; i < CT_MAX_WORDS; i++)
            padded[i] = i < m->words ? a[i] : 0;
        CT_UNROLL for (int i = 0; i < CT_LIMBS; i++) {
            uint64_t digit = (ct_bits(padded, CT_MAX_WORDS, i * CT_LIMB_BITS) & CT_LIMB_MASK) + carry;
            carry = (digit + CT_LIMB_HALF) >> CT_LIMB_BITS;
            digits[i][lane] = (int64_t) (digit - (carry << CT_LIMB_BITS));
        }
    }
    CT_UNROLL for (int i = 0; i < CT_LIMBS; i++)
        r->limb[i] = limb_from_lanes(digits[i]);
}

/* Store each lane of a, whose value lies strictly between -p and p. */
CT_CALLED void fp_pack(uint64_t *r, const fp *a, const ct_modulus *m)
{
    for (int lane = 0; lane < CT_LANES; lane++, r += m->words) {
        int64_t carry = 0;
        CT_UNROLL for (int i = 0; i < CT_LIMBS; i++)
            carry = (carry + limb_lane(a->limb[i], lane)) >> CT_LIMB_BITS;
        const int64_t negative = carry; /* all ones, or zero */

        uint64_t padded[CT_MAX_WORDS + 1] = {0};
        carry = 0;
        CT_UNROLL for (int i = 0; i < CT_LIMBS; i++) {
            const int index = i * CT_LIMB_BITS / 64, shift = i * CT_LIMB_BITS % 64;
            carry += limb_lane(a->limb[i], lane) + (limb_lane(m->p.limb[i], 0) & negative);
            uint64_t digit = (uint64_t) carry & CT_LIMB_MASK;
            padded[index] |= digit << shift;
            padded[index + 1] |= digit >> 1 >> (63 - shift);
            carry >>= CT_LIMB_BITS;
        }
        CT_UNROLL for (int i = 0; i < CT_MAX_WORDS; i++)
            if (i < m->words)
                r[i] = padded[i];
    }
}

CT_INLINE void ct_modulus_init(ct_modulus *m, const uint64_t *p, int words)
{
    m->words = words;
    memcpy(m->stored, p, words * sizeof *p);
    fp_unpack(&m->p, p, 0, m);
    m->inverse = limb_inverse(-ct_word_inverse(p[0]));
    const int bits = ct_bit_length(p, words);
    const uint64_t head = bits < 16 ? p[0] << (16 - bits) : ct_bits(p, words, bits - 16);
    m->head_shift = 16 - bits + (CT_LIMBS - 1) * CT_LIMB_BITS;
    m->reciprocal = (limb) {0} + (UINT64_C(1) << 32) / head;
}
