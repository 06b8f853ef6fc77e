/* GMP, with its limbs and our words as one type. */
#include "common.h"
#include <gmp.h>

#if GMP_LIMB_BITS != 64 || GMP_NAIL_BITS != 0
#error "the kernels need a GMP with 64-bit limbs"
#endif

/* On some systems mp_limb_t and uint64_t are distinct types of one size. */
#define MPN(x) ((mp_ptr) (x))

/* A read-only view of an integer, valid while `view` and x are. */
CT_INLINE mpz_srcptr ct_view(mpz_t view, const uint64_t *x, int words)
{
    return mpz_roinit_n(view, MPN(x), words);
}

/* Write x, which is not negative and fits, as `words` words. */
CT_INLINE void ct_set_words(uint64_t *r, int words, mpz_srcptr x)
{
    for (int i = 0; i < words; i++)
        r[i] = mpz_getlimbn(x, i);
}
