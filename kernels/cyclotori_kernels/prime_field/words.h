/* Residues on N = CT_LIMBS full words; gmp.h or generated ADX code supplies the operations.
 *
 * Bounds    An fp lies in [0, p) and an fpw in [0, 2^(64N) p). Every operation corrects its
 *           result, so any formula is safe for any p below 2^(64N).
 * Aliasing  An output may equal an input of its own type. */
#include "common.h"

#define CT_LANES 1
#define CT_MAX_WORDS CT_LIMBS

typedef struct {
    uint64_t word[CT_LIMBS];
} fp;

typedef struct {
    uint64_t word[2 * CT_LIMBS];
} fpw;

/* The ADX code relies on the order of the first two members. */
typedef struct {
    uint64_t stored[CT_LIMBS];
    uint64_t inverse; /* -1/p modulo 2^64 */
    int words;
} ct_modulus;

CT_CALLED void fp_sub(fp *r, const fp *a, const fp *b, const ct_modulus *m);
CT_CALLED void fpw_sub(fpw *r, const fpw *a, const fpw *b, const ct_modulus *m);

CT_INLINE void fp_neg(fp *r, const fp *a, const ct_modulus *m)
{
    static const fp zero;
    fp_sub(r, &zero, a, m);
}

CT_INLINE void fpw_neg(fpw *r, const fpw *a, const ct_modulus *m)
{
    static const fpw zero;
    fpw_sub(r, &zero, a, m);
}

/* r = a as an integer, so that reducing r divides a by R. */
CT_INLINE void fpw_widen(fpw *r, const fp *a, CT_UNUSED const ct_modulus *m)
{
    memcpy(r->word, a->word, sizeof a->word);
    memset(r->word + CT_LIMBS, 0, sizeof a->word);
}

CT_INLINE void fp_unpack(fp *r, const uint64_t *a, CT_UNUSED int step,
                         CT_UNUSED const ct_modulus *m)
{
    memcpy(r->word, a, sizeof r->word);
}

CT_INLINE void fp_pack(uint64_t *r, const fp *a, CT_UNUSED const ct_modulus *m)
{
    memcpy(r, a->word, sizeof a->word);
}

CT_INLINE void ct_modulus_init(ct_modulus *m, const uint64_t *p, int words)
{
    m->words = words;
    memcpy(m->stored, p, sizeof m->stored);
    m->inverse = -ct_word_inverse(p[0]);
}
