/* Products and Montgomery's reduction for limbs.h, on limbs whose products fit a column.
 * A product stays as 2N - 1 columns until it is reduced. */
#include "common.h"

/* A long product goes in passes, over blocks of limbs that are of like size and fit the registers. */
#define CT_PASSES ((CT_LIMBS + CT_REGISTER_LIMBS - 1) / CT_REGISTER_LIMBS)
#define CT_BLOCK ((CT_LIMBS + CT_PASSES - 1) / CT_PASSES)

/* In a long product, make the compiler store each column before it starts the next. */
#if CT_LIMBS > 6
#define column_done() __asm__ volatile("" ::: "memory")
#else
#define column_done()
#endif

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
