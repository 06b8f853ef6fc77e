/* Cutting an exponent into parts, and parts into digits.
 * sage/cyclotori/exponents has the same algorithms in Python. */
#include "multiprecision.h"

typedef enum { CT_SPLIT_NONE, CT_SPLIT_LATTICE, CT_SPLIT_DIGITS } ct_split_kind;

/* How to write e as the sum of e_i lambda^i, 0 <= i < parts, modulo the order of the group. */
typedef struct {
    ct_split_kind kind;
    int parts, exponent_words, part_words;

    /* For digits: lambda, in part_words words.
     * For a lattice: the first row of the inverse of its basis, scaled by 2^(64 (exponent_words
     * + 1)), in exponent_words + 1 + part_words words an entry; then the basis by rows, in two's
     * complement on part_words words. */
    const uint64_t *data;
} ct_split;

/* r -= ab modulo 2^(64 words). */
CT_INLINE void subtract_low_product(uint64_t *r, const uint64_t *a, const uint64_t *b, int words)
{
    for (int i = 0; i < words; i++) {
        uint64_t borrow = 0;
        for (int j = 0; i + j < words; j++) {
            ct_u128 term = (ct_u128) a[i] * b[j] + borrow;
            borrow = (uint64_t) (term >> 64) + (r[i + j] < (uint64_t) term);
            r[i + j] -= (uint64_t) term;
        }
    }
}

/* Subtract from (e, 0, ..., 0) the lattice point that rounding finds. The caller chose part_words
 * so that what remains fits, with its sign; all arithmetic is therefore modulo 2^(64 part_words). */
static void split_by_lattice(uint64_t *parts, bool *negative, const uint64_t *e,
                             const ct_split *split)
{
    const int words = split->part_words, e_words = split->exponent_words;
    const int point = e_words + 1, entry_words = point + words;
    const uint64_t *basis = split->data + split->parts * entry_words;
    uint64_t product[entry_words + e_words];

    memcpy(parts, e, (words < e_words ? words : e_words) * sizeof *e);
    for (int j = 0; j < split->parts; j++) {
        uint64_t *rounded = product + point;
        mpn_mul(MPN(product), MPN(split->data + j * entry_words), entry_words, MPN(e), e_words);
        mpn_add_1(MPN(rounded), MPN(rounded), words, product[point - 1] >> 63);
        for (int i = 0; i < split->parts; i++, basis += words)
            subtract_low_product(parts + i * words, rounded, basis, words);
    }
    for (int i = 0; i < split->parts; i++, parts += words) {
        negative[i] = parts[words - 1] >> 63;
        if (negative[i])
            mpn_neg(MPN(parts), MPN(parts), words);
    }
}

/* The digits of e in base lambda; the last part takes all that remains. */
static void split_by_digits(uint64_t *parts, const uint64_t *e, const ct_split *split)
{
    const int radix_words = (ct_bit_length(split->data, split->part_words) + 63) / 64;
    int words = (ct_bit_length(e, split->exponent_words) + 63) / 64;
    uint64_t rest[split->exponent_words], quotient[split->exponent_words];

    memcpy(rest, e, sizeof rest);
    for (int i = 1; i < split->parts && words >= radix_words; i++, parts += split->part_words) {
        mpn_tdiv_qr(MPN(quotient), MPN(parts), 0, MPN(rest), words, MPN(split->data), radix_words);
        words = (ct_bit_length(quotient, words - radix_words + 1) + 63) / 64;
        memcpy(rest, quotient, words * sizeof *rest);
    }
    memcpy(parts, rest, words * sizeof *rest);
}

/* Write the parts of e as magnitudes of part_words words each, and their signs. */
static void ct_split_exponent(uint64_t *parts, bool *negative, const uint64_t *e,
                              const ct_split *split)
{
    memset(parts, 0, split->parts * split->part_words * sizeof *parts);
    memset(negative, 0, split->parts * sizeof *negative);
    if (split->kind == CT_SPLIT_LATTICE)
        split_by_lattice(parts, negative, e, split);
    else if (split->kind == CT_SPLIT_DIGITS)
        split_by_digits(parts, e, split);
    else
        memcpy(parts, e, split->exponent_words * sizeof *e);
}

/* In the three recodings below, `digits` starts as zeros and has one place more than the longest
 * input has bits. */

/* Odd digits below 2^width or, if is_signed, below 2^(width - 1) in absolute value. */
static void ct_recode_windows(int16_t *digits, const uint64_t *x, int words, int width,
                              bool is_signed)
{
    const int bits = ct_bit_length(x, words);
    uint64_t carry = 0;
    for (int at = 0; at < bits || carry;) {
        uint64_t changes = ct_bits(x, words, at) ^ -carry;
        if (changes == 0) {
            at += 64;
            continue;
        }
        at += __builtin_ctzll(changes);
        int digit = (int) ((ct_bits(x, words, at) & ((1u << width) - 1)) + carry);
        carry = is_signed && digit >> (width - 1);
        digits[at] = (int16_t) (digit - (int) (carry << width));
        at += width;
    }
}

/* Solinas's joint sparse form of x[0] and x[1], on `length` places. */
static void ct_recode_joint_sparse(int16_t *digits[2], const uint64_t *x[2], int words, int length)
{
    int carry[2] = {0, 0};
    for (int at = 0; at < length; at++) {
        int low[2];
        for (int i = 0; i < 2; i++)
            low[i] = (int) ((ct_bits(x[i], words, at) + carry[i]) & 7);
        for (int i = 0; i < 2; i++) {
            int digit = low[i] % 2 ? 2 - low[i] % 4 : 0;
            if ((low[i] == 3 || low[i] == 5) && low[1 - i] % 4 == 2)
                digit = -digit;
            if (2 * carry[i] == 1 + digit)
                carry[i] = 1 - carry[i];
            digits[i][at] = (int16_t) digit;
        }
    }
}

/* The width at which the table and the windows of `bits` bits take the fewest products together. */
static int ct_best_width(int bits, bool is_signed)
{
    int width = 1 + is_signed;
    while (width < 8 && bits > (1 << (width - 1 - is_signed)) * (width + 1) * (width + 2))
        width++;
    return width;
}
