/* The value of a vector of a number system. */
#include "multiprecision.h"

/* r = (a - b)(gamma) modulo p, where b may be NULL. `powers` holds p and then the powers of gamma,
 * each of `words` words, like r. A difference of coefficients is below 2^64, so two more words
 * hold the signed sum. */
CT_INLINE void amns_evaluate(uint64_t *r, const int64_t *a, const int64_t *b, int degree,
                             const uint64_t *powers, int words)
{
    mp_limb_t sum[words + 2], quotient[3];
    ct_i128 carries = 0;
    mpn_zero(sum, words);
    for (int i = 0; i < degree; i++) {
        const ct_i128 d = (ct_i128) a[i] - (b ? b[i] : 0);
        if (d < 0)
            carries -= mpn_submul_1(sum, MPN(powers + (i + 1) * words), words, (mp_limb_t) -d);
        else
            carries += mpn_addmul_1(sum, MPN(powers + (i + 1) * words), words, (mp_limb_t) d);
    }
    memcpy(sum + words, &carries, sizeof carries);
    if (carries < 0)
        mpn_neg(sum, sum, words + 2);
    mpn_tdiv_qr(quotient, MPN(r), 0, sum, words + 2, MPN(powers), words);
    if (carries < 0 && !mpn_zero_p(MPN(r), words))
        mpn_sub_n(MPN(r), MPN(powers), MPN(r), words);
}
