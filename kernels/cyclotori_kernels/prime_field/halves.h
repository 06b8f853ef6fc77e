/* Products and Montgomery's reduction for limbs.h by IFMA, which gives each half of the product of
 * two unsigned digits. A product stays as 2N signed columns until it is reduced.
 *
 * A factor a, with |a| < R/2, is first carried into digits. They spell a' = a + Rs, where s is 1 if
 * a is negative, and then ab = a'b' - R (s_a b' + s_b a' - R s_a s_b). So a product is exact as an
 * integer, and the generator's weights hold as on the other limbs. */
#include "ifma.h"

/* The bits of a digit above the 52nd are left in place, since IFMA ignores them. The result is 52
 * ones where a is negative. */
CT_INLINE limb to_digits(limb *digits, const fp *a)
{
    digits[0] = a->limb[0];
    CT_UNROLL for (int i = 1; i < CT_LIMBS; i++)
        digits[i] = a->limb[i] + column_shift(digits[i - 1]);
    return ct_shift_down(digits[CT_LIMBS - 1], 63) & CT_LIMB_MASK;
}

/* r = ab, plus c if `accumulate`. The halves are summed apart, to shorten the chains. */
CT_INLINE void product_columns(fpw *r, bool accumulate, const fpw *c, const fp *a, const fp *b)
{
    limb x[CT_LIMBS], y[CT_LIMBS];
    const limb a_negative = to_digits(x, a), b_negative = to_digits(y, b);
    CT_UNROLL for (int k = 0; k < CT_COLUMNS; k++) {
        column low = accumulate ? c->column[k] : (column) {0}, high = {0};
        CT_UNROLL for (int i = 0; i < CT_LIMBS; i++) {
            if (i <= k && k - i < CT_LIMBS)
                low = ct_add_low(low, x[i], y[k - i]);
            if (i < k && k - 1 - i < CT_LIMBS)
                high = ct_add_high(high, x[i], y[k - 1 - i]);
        }
        column correction = {0};
        if (k >= CT_LIMBS)
            correction = (y[k - CT_LIMBS] & a_negative) + (x[k - CT_LIMBS] & b_negative);
        if (k == CT_COLUMNS - 1)
            correction -= (a_negative & b_negative & 1) << CT_LIMB_BITS;
        r->column[k] = low - correction + high;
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

#define fpw_square(r, a, m) fpw_mul(r, a, a, m)

/* r = (c + qp)/R, for the q in [-R/2, R/2) that makes the division exact. */
CT_PRODUCT void fp_reduce(fp *r, const fpw *c, const ct_modulus *m)
{
    const limb *p = m->p.limb, zero = {0};
    column sum[CT_COLUMNS];
    CT_UNROLL for (int k = 0; k < CT_COLUMNS; k++)
        sum[k] = c->column[k];
    CT_UNROLL for (int i = 0; i < CT_LIMBS; i++) {
        const limb q = ct_add_low(zero, sum[i], m->inverse);
        /* Adding q p[0] rounds the column up to a multiple of 2^52, so its carry needs no product. */
        sum[i + 1] += column_shift(sum[i] + CT_LIMB_MASK);
        CT_UNROLL for (int j = 1; j < CT_LIMBS; j++)
            sum[i + j] = ct_add_low(sum[i + j], q, p[j]);
        sum[i + 1] += ct_add_high(zero, q, p[0]);
        CT_UNROLL for (int j = 1; j < CT_LIMBS; j++)
            sum[i + j + 1] = ct_add_high(sum[i + j + 1], q, p[j]);
        if (i == CT_LIMBS - 1) {
            const limb is_high = ct_shift_down(q << (64 - CT_LIMB_BITS), 63);
            CT_UNROLL for (int j = 0; j < CT_LIMBS; j++)
                sum[CT_LIMBS + j] -= p[j] & is_high;
        }
    }
    /* One round of carries, side by side, is enough to bring each limb within 2^53. */
    CT_UNROLL for (int i = 0; i < CT_LIMBS; i++) {
        const column own = sum[CT_LIMBS + i];
        r->limb[i] = (i < CT_LIMBS - 1 ? own & CT_LIMB_MASK : own) + (i ? column_shift(sum[CT_LIMBS + i - 1]) : zero);
    }
}
