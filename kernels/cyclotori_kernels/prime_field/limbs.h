/* Montgomery arithmetic on N = CT_LIMBS signed limbs of W = CT_LIMB_BITS bits; R = 2^(NW).
 * Include scalar.h or avx2.h first.
 *
 * Sums carry nothing, so the generator writes them limb by limb. A product stays as 2N - 1
 * columns until it is reduced.
 *
 * Bounds    An fp is "reduced" if its value is at most p and each limb at most 2^(W-1), in
 *           absolute value. fp_load and fp_reduce return reduced values. Nothing here checks
 *           a bound: for each formula and shape, cyclotori_native.layouts proves that the
 *           operands of every product fit a limb and the input of every reduction a column.
 *           Sums in between may wrap.
 * Aliasing  An output may equal an input of its own type. */
#include "common.h"

#define CT_COLUMNS (2 * CT_LIMBS - 1)
#define CT_LIMB_MASK ((UINT64_C(1) << CT_LIMB_BITS) - 1)
#define CT_LIMB_HALF (UINT64_C(1) << (CT_LIMB_BITS - 1))
#define CT_MAX_WORDS ((CT_LIMBS * CT_LIMB_BITS + 63) / 64)

/* A long product goes in passes, over blocks of limbs that are of like size and fit the registers. */
#define CT_PASSES ((CT_LIMBS + CT_REGISTER_LIMBS - 1) / CT_REGISTER_LIMBS)
#define CT_BLOCK ((CT_LIMBS + CT_PASSES - 1) / CT_PASSES)

/* In a long product, make the compiler store each column before it starts the next. */
#if CT_LIMBS > 6
#define column_done() __asm__ volatile("" ::: "memory")
#else
#define column_done()
#endif

typedef struct {
    limb limb[CT_LIMBS];
} fp;

typedef struct {
    column column[CT_COLUMNS];
} fpw;

typedef struct {
    fp p;
    limb inverse;
    int words;
    uint64_t stored[CT_MAX_WORDS];
} ct_modulus;

CT_INLINE int block_size(int first)
{
    return CT_LIMBS - first < CT_BLOCK ? CT_LIMBS - first : CT_BLOCK;
}

/* r = ab, plus c if `accumulate`. Each pass holds one block of a's limbs in registers, and sums
 * CT_ABREAST columns at a time, which share each load of a limb of b. */
CT_INLINE void product_columns(fpw *r, bool accumulate, const fpw *c, const fp *a, const fp *b)
{
    CT_UNROLL for (int first = 0; first < CT_LIMBS; first += CT_BLOCK) {
        const int size = block_size(first), columns = size + CT_LIMBS - 1;
        limb block[CT_BLOCK];
        CT_UNROLL for (int i = 0; i < size; i++)
            block[i] = a->limb[first + i];

        CT_UNROLL for (int low = 0; low < columns; low += CT_ABREAST) {
            const int high = low + CT_ABREAST < columns ? low + CT_ABREAST : columns;
            column sum[CT_ABREAST] = {0};
            CT_UNROLL for (int k = low; k < high; k++) {
                if (first > 0 && k < CT_LIMBS - 1)
                    sum[k - low] = r->column[first + k]; /* begun by the pass before */
                else if (accumulate)
                    sum[k - low] = c->column[first + k];
            }
            CT_UNROLL for (int j = 0; j < CT_LIMBS; j++) {
                CT_UNROLL for (int k = low; k < high; k++) {
                    if (j <= k && k - j < size) {
                        sum[k - low] += limb_product(block[k - j], b->limb[j]);
                        column_pin(sum[k - low]);
                    }
                }
            }
            CT_UNROLL for (int k = low; k < high; k++)
                r->column[first + k] = sum[k - low];
            column_done();
        }
    }
}

CT_PRODUCT void fpw_mul(fpw *r, const fp *a, const fp *b, CT_UNUSED const ct_modulus *m)
{
    product_columns(r, false, r, a, b);
}

/* r = c + ab. */
CT_PRODUCT void fpw_mul_add(fpw *r, const fpw *c, const fp *a, const fp *b,
                            CT_UNUSED const ct_modulus *m)
{
    product_columns(r, true, c, a, b);
}

/* Twice a must fit a limb. */
CT_PRODUCT void fpw_square(fpw *r, const fp *a, CT_UNUSED const ct_modulus *m)
{
    fp twice;
    CT_UNROLL for (int i = 0; i < CT_LIMBS; i++)
        twice.limb[i] = 2 * a->limb[i];
    CT_UNROLL for (int k = 0; k < CT_COLUMNS; k++) {
        column sum = {0};
        CT_UNROLL for (int i = 0; 2 * i <= k; i++) {
            if (k - i < CT_LIMBS) {
                sum += limb_product(2 * i < k ? twice.limb[i] : a->limb[i], a->limb[k - i]);
                column_pin(sum);
            }
        }
        r->column[k] = sum;
        column_done();
    }
}

/* r = (c + qp)/R, for the q with balanced limbs that makes the division exact. Each pass finds one
 * block of q's limbs and, while they are in registers, adds all their products. */
CT_PRODUCT void fp_reduce(fp *r, const fpw *c, const ct_modulus *m)
{
    const uint64_t bias = CT_COLUMN_BIAS, carried_bias = bias >> CT_LIMB_BITS;
    fpw partial;
    column carry = {0};
    CT_UNROLL for (int first = 0; first < CT_LIMBS; first += CT_BLOCK) {
        const int size = block_size(first);
        limb q[CT_BLOCK];
        CT_UNROLL for (int k = 0; k < size + CT_LIMBS - 1; k++) {
            const int at = first + k;
            column sum = (first > 0 && k < CT_LIMBS - 1 ? &partial : c)->column[at];
            CT_UNROLL for (int i = 0; i < size; i++) {
                if (i < k && k - i < CT_LIMBS) {
                    sum += limb_product(q[i], m->p.limb[k - i]);
                    column_pin(sum);
                }
            }
            if (k >= size && first + size < CT_LIMBS) {
                partial.column[at] = sum;
            } else {
                /* Half a limb, added to the result's columns, rounds their carries to nearest. */
                sum += bias - (at ? carried_bias : 0) + (k < size ? 0 : CT_LIMB_HALF);
                column_pin(sum);
                sum += carry;
                if (k < size) {
                    q[k] = limb_quotient(sum, m->inverse);
                    sum += limb_product(q[k], m->p.limb[0]);
                } else {
                    r->limb[k - size] = ((limb) sum & CT_LIMB_MASK) - CT_LIMB_HALF;
                }
                carry = column_shift(sum);
            }
            column_done();
        }
    }
    r->limb[CT_LIMBS - 1] = (limb) carry - carried_bias;
}

/* r = a as an integer, so that reducing r divides a by R. */
CT_INLINE void fpw_widen(fpw *r, const fp *a)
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
}
