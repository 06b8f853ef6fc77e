/* The two instructions of AVX-512 IFMA on eight words, with a twin in plain C, so that the kernels
 * that use them can be tested on any machine. */
#include "common.h"

typedef uint64_t ct_vector __attribute__((vector_size(64)));
typedef int64_t ct_signed_vector __attribute__((vector_size(64)));

#define CT_DIGIT_BITS 52
#define CT_DIGIT_MASK ((UINT64_C(1) << CT_DIGIT_BITS) - 1)

/* c plus the low, or the high, 52 bits of the product of the low 52 bits of a and of b. */
#ifdef __AVX512IFMA__
#include <immintrin.h>

#define ct_add_low(c, a, b) \
    ((ct_vector) _mm512_madd52lo_epu64((__m512i) (c), (__m512i) (a), (__m512i) (b)))
#define ct_add_high(c, a, b) \
    ((ct_vector) _mm512_madd52hi_epu64((__m512i) (c), (__m512i) (a), (__m512i) (b)))
#else
CT_CALLED void ct_add_half(ct_vector operands[3], int shift)
{
    for (int i = 0; i < 8; i++) {
        const ct_u128 a = operands[1][i] & CT_DIGIT_MASK, b = operands[2][i] & CT_DIGIT_MASK;
        operands[0][i] += (uint64_t) (a * b >> shift) & CT_DIGIT_MASK;
    }
}

#define CT_WITH_HALF(c, a, b, shift)         \
    ({                                       \
        ct_vector operands[] = {c, a, b};    \
        ct_add_half(operands, shift);        \
        operands[0];                         \
    })
#define ct_add_low(c, a, b) CT_WITH_HALF(c, a, b, 0)
#define ct_add_high(c, a, b) CT_WITH_HALF(c, a, b, CT_DIGIT_BITS)
#endif

/* An arithmetic shift. */
#define ct_shift_down(a, bits) ((ct_vector) ((ct_signed_vector) (a) >> (bits)))
