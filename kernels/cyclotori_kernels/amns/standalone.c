/* The public functions of one system. An integer is WORDS little-endian words. Any output may be
 * an input too. */

void amns_mul(amns_element *r, const amns_element *a, const amns_element *b)
{
    amns_multiply(&SYSTEM, r, a, b);
}

void amns_sum(amns_element *r, const amns_element *a, const amns_element *b)
{
    amns_add(&SYSTEM, r, a, b, 1);
}

void amns_difference(amns_element *r, const amns_element *a, const amns_element *b)
{
    amns_add(&SYSTEM, r, a, b, -1);
}

/* r = x modulo p, by Horner's rule on its hexadecimal digits. */
void amns_from_integer(amns_element *r, const uint64_t x[WORDS])
{
    *r = DIGITS[0];
    for (int at = 64 * WORDS - 4; at >= 0; at -= 4) {
        amns_mul(r, r, &DIGITS[16]);
        amns_sum(r, r, &DIGITS[ct_bits(x, WORDS, at) & 15]);
    }
}

/* x += sign y over WORDS words; the result is the carry out, -1, 0 or 1. */
static int add_words(uint64_t *x, const uint64_t *y, int sign)
{
    ct_i128 carry = 0;
    for (int i = 0; i < WORDS; i++, carry >>= 64) {
        carry += x[i] + sign * (ct_i128) y[i];
        x[i] = (uint64_t) carry;
    }
    return (int) carry;
}

/* x += sign y modulo p. */
static void add_residues(uint64_t *x, const uint64_t *y, int sign)
{
    int carry = add_words(x, y, sign);
    if (sign > 0)
        carry += add_words(x, PRIME, -1);
    if (carry < 0)
        add_words(x, PRIME, 1);
}

/* x = a, in [0, p), by Horner's rule on the bits of its coefficients. */
void amns_to_integer(uint64_t x[WORDS], const amns_element *a)
{
    memset(x, 0, WORDS * sizeof *x);
    for (int bit = 62; bit >= 0; bit--) {
        add_residues(x, x, 1);
        for (int i = 0; i < DEGREE; i++)
            if (llabs(a->vector.c[i]) >> bit & 1)
                add_residues(x, PLACES[i], a->vector.c[i] < 0 ? -1 : 1);
    }
}

#ifdef AMNS_SELF_TEST
#include <stdio.h>

int main(void)
{
    void (*const operations[])(amns_element *, const amns_element *, const amns_element *) = {
        amns_mul, amns_sum, amns_difference};
    for (size_t test = 0; test < sizeof TESTS / sizeof *TESTS; test++) {
        amns_element a, b, r;
        uint64_t result[WORDS];
        amns_from_integer(&a, TESTS[test][0]);
        amns_from_integer(&b, TESTS[test][1]);
        for (int operation = 0; operation < 3; operation++) {
            operations[operation](&r, &a, &b);
            amns_to_integer(result, &r);
            if (memcmp(result, TESTS[test][2 + operation], sizeof result)) {
                printf("self-test FAILED: operation %d of row %zu of TESTS\n", operation, test);
                return 1;
            }
        }
    }
    puts("self-test passed");
    return 0;
}
#endif
