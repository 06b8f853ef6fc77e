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

/* Keep a sum in its place; a compiler that moves it runs out of registers. */
#define ct_pin(c) __asm__ volatile("" : "+v"(c))

#define ct_add_low(c, a, b) \
    ((ct_vector) _mm512_madd52lo_epu64((__m512i) (c), (__m512i) (a), (__m512i) (b)))
#define ct_add_high(c, a, b) \
    ((ct_vector) _mm512_madd52hi_epu64((__m512i) (c), (__m512i) (a), (__m512i) (b)))
#else
#define ct_pin(c)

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

/* Lanes of (a, b), by the low four bits of each index; and the eight from number `first` on. */
#if !defined(__clang__)
#define ct_permute(a, b, index) __builtin_shuffle(a, b, index)
#elif defined(__AVX512IFMA__)
#define ct_permute(a, b, index) ((ct_vector) _mm512_permutex2var_epi64(a, index, b))
#else
#define ct_permute(a, b, index)                                      \
    ({                                                               \
        ct_vector from_[] = {a, b}, lanes_ = index;                  \
        for (int i_ = 0; i_ < 8; i_++)                               \
            lanes_[i_] = from_[lanes_[i_] / 8 % 2][lanes_[i_] % 8];  \
        lanes_;                                                      \
    })
#endif
#define ct_align(a, b, first) ct_permute(a, b, ((ct_vector) {0, 1, 2, 3, 4, 5, 6, 7} + (first)))

/* Whether some lane has one of these bits. */
#ifdef __AVX512IFMA__
#define ct_any_bit(a, bits) (_mm512_test_epi64_mask((__m512i) (a), _mm512_set1_epi64(bits)) != 0)
#else
#define ct_any_bit(a, bits) \
    ((((a)[0] | (a)[1] | (a)[2] | (a)[3] | (a)[4] | (a)[5] | (a)[6] | (a)[7]) & (bits)) != 0)
#endif

/* Eight bytes, one to a lane. */
#ifdef __AVX512IFMA__
#define ct_widen_bytes(x) ((ct_vector) _mm512_cvtepu8_epi64(_mm_loadl_epi64((const __m128i *) (x))))
#else
#define ct_widen_bytes(x) \
    ((ct_vector) {(x)[0], (x)[1], (x)[2], (x)[3], (x)[4], (x)[5], (x)[6], (x)[7]})
#endif
