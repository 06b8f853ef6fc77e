/* What every kernel shares. No kernel runs in constant time.
 *
 * A kernel exports
 *     void *ct_new(const uint64_t *parameters);   a context, or NULL if memory is short
 *     void ct_free(void *context);
 * and entry points of type ct_entry. Entry points leave the context as it is, so threads
 * may share one. Integers cross the boundary as little-endian 64-bit words. A residue is
 * "stored" when it lies in [0, p) and has as many words as p. */
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define CT_INLINE static inline __attribute__((always_inline, unused))
#define CT_CALLED static __attribute__((noinline, unused))
#define CT_UNUSED __attribute__((unused))

/* Unrolled, with a check on every access, a kernel compiles too slowly. */
#ifdef __SANITIZE_ADDRESS__
#define CT_UNROLL
#else
#define CT_UNROLL _Pragma("GCC unroll 128")
#endif

#ifdef __cplusplus
#define CT_EXPORT extern "C" __attribute__((visibility("default")))
#else
#define CT_EXPORT __attribute__((visibility("default")))
#endif

enum { CT_OK = 0, CT_NO_MEMORY = 1, CT_DIVISION_BY_ZERO = 2 };
enum { CT_ALIGNMENT = 64 };

/* Each entry point documents its a, b and n. It returns one of the statuses above. */
typedef int ct_entry(const void *context, uint64_t *out, const uint64_t *a, const uint64_t *b,
                     int n);

/* Define an entry point whose context has the given type. */
#define CT_ENTRY(name, type, context)                                                          \
    CT_INLINE int name##_body(const type *, uint64_t *, const uint64_t *, const uint64_t *,    \
                              int);                                                            \
    CT_EXPORT int name(const void *untyped, uint64_t *out, const uint64_t *a,                  \
                       const uint64_t *b, int n)                                               \
    {                                                                                          \
        return name##_body((const type *) untyped, out, a, b, n);                              \
    }                                                                                          \
    CT_INLINE int name##_body(const type *context, uint64_t *out, CT_UNUSED const uint64_t *a, \
                              CT_UNUSED const uint64_t *b, CT_UNUSED int n)

__extension__ typedef __int128 ct_i128;
__extension__ typedef unsigned __int128 ct_u128;

CT_INLINE size_t ct_aligned_size(size_t size)
{
    return (size + CT_ALIGNMENT - 1) / CT_ALIGNMENT * CT_ALIGNMENT;
}

/* Zeroed memory that is aligned for vectors; release it with free. */
CT_INLINE void *ct_allocate(size_t size)
{
    void *memory = aligned_alloc(CT_ALIGNMENT, ct_aligned_size(size));
    return memory ? memset(memory, 0, size) : NULL;
}

/* Aligned scratch memory at *start; free the result. This is much faster than aligned_alloc. */
CT_INLINE void *ct_scratch(size_t size, char **start)
{
    char *block = (char *) malloc(size + CT_ALIGNMENT);
    *start = block ? block + -(uintptr_t) block % CT_ALIGNMENT : NULL;
    return block;
}

CT_INLINE int ct_bit_length(const uint64_t *x, int words)
{
    while (words > 0 && x[words - 1] == 0)
        words--;
    return words ? 64 * words - __builtin_clzll(x[words - 1]) : 0;
}

/* Bits at, ..., at + 63 of x; those past its end are zero. */
CT_INLINE uint64_t ct_bits(const uint64_t *x, int words, int at)
{
    int index = at / 64, shift = at % 64;
    uint64_t low = index < words ? x[index] : 0;
    uint64_t high = index + 1 < words ? x[index + 1] : 0;
    return low >> shift | high << 1 << (63 - shift);
}

/* 1/x modulo 2^64 for odd x. Each Newton step doubles the number of right bits, from three. */
CT_INLINE uint64_t ct_word_inverse(uint64_t x)
{
    uint64_t inverse = x;
    for (int step = 0; step < 5; step++)
        inverse *= 2 - x * inverse;
    return inverse;
}
