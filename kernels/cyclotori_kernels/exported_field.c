/* Arithmetic in F_p[z]/(f) that needs no library. It is plain, and not constant-time.
 *
 * Before this come WORDS and DEGREE, the constants PRIME, R_SQUARED, MODULUS (the lower
 * coefficients of f), GENERATOR, ORDER and ORDER_WORDS, and the self-test's EXPONENT and POWER.
 * An integer is little-endian words. Any output may be an input too. */
#include "common.h"

typedef uint64_t residue[WORDS];

/* Its coefficients are multiplied by R: 1 for a prime of one word, and otherwise 2^(64 WORDS). */
typedef struct {
    residue c[DEGREE];
} field_element;

/* r = a + sign b over WORDS words; the result is the carry out, -1, 0 or 1. */
static int add_words(residue r, const residue a, const residue b, int sign)
{
    ct_i128 carry = 0;
    for (int i = 0; i < WORDS; i++, carry >>= 64) {
        carry += a[i] + sign * (ct_i128) b[i];
        r[i] = (uint64_t) carry;
    }
    return (int) carry;
}

/* Bring r + carry 2^(64 WORDS), which is between -p and 2p, into [0, p). */
static void correct(residue r, int carry)
{
    if (carry >= 0)
        carry += add_words(r, r, PRIME, -1);
    if (carry < 0)
        add_words(r, r, PRIME, 1);
}

/* t += x y, where t has WORDS + 2 words. */
static void add_multiple(uint64_t *t, const residue x, uint64_t y)
{
    ct_u128 carry = 0;
    for (int j = 0; j < WORDS + 2; j++, carry >>= 64) {
        carry += (j < WORDS ? (ct_u128) x[j] * y : 0) + t[j];
        t[j] = (uint64_t) carry;
    }
}

/* r = a b/R modulo p, by Montgomery's method. */
static void multiply_residues(residue r, const residue a, const residue b)
{
    if (WORDS == 1) {
        r[0] = (uint64_t) ((ct_u128) a[0] * b[0] % PRIME[0]);
        return;
    }
    const uint64_t inverse = -ct_word_inverse(PRIME[0]);
    uint64_t t[2 * WORDS + 2] = {0};
    for (int i = 0; i < WORDS; i++) {
        add_multiple(t + i, a, b[i]);
        add_multiple(t + i, PRIME, t[i] * inverse);
    }
    memcpy(r, t + WORDS, sizeof(residue));
    correct(r, (int) t[2 * WORDS]);
}

/* From coefficients in [0, p), the lowest first. */
void field_from_integers(field_element *r, const residue x[DEGREE])
{
    for (int i = 0; i < DEGREE; i++)
        multiply_residues(r->c[i], x[i], R_SQUARED);
}

void field_to_integers(residue x[DEGREE], const field_element *a)
{
    for (int i = 0; i < DEGREE; i++)
        multiply_residues(x[i], a->c[i], (residue) {1});
}

/* r = a + sign b, where sign is 1 or -1. */
void field_add(field_element *r, const field_element *a, const field_element *b, int sign)
{
    for (int i = 0; i < DEGREE; i++)
        correct(r->c[i], add_words(r->c[i], a->c[i], b->c[i], sign));
}

void field_mul(field_element *r, const field_element *a, const field_element *b)
{
    residue full[2 * DEGREE] = {{0}}, term;
    for (int i = 0; i < DEGREE; i++) {
        for (int j = 0; j < DEGREE; j++) {
            multiply_residues(term, a->c[i], b->c[j]);
            correct(full[i + j], add_words(full[i + j], full[i + j], term, 1));
        }
    }
    for (int i = DEGREE - 2; i >= 0; i--) {
        multiply_residues(full[DEGREE + i], full[DEGREE + i], R_SQUARED);
        for (int j = 0; j < DEGREE; j++) {
            multiply_residues(term, full[DEGREE + i], MODULUS[j]);
            correct(full[i + j], add_words(full[i + j], full[i + j], term, -1));
        }
    }
    memcpy(r, full, sizeof *r);
}

void field_pow(field_element *r, const field_element *a, const uint64_t *exponent, int words)
{
    static const residue one[DEGREE] = {{1}};
    const field_element base = *a;
    field_from_integers(r, one);
    for (int at = ct_bit_length(exponent, words) - 1; at >= 0; at--) {
        field_mul(r, r, r);
        if (ct_bits(exponent, words, at) & 1)
            field_mul(r, r, &base);
    }
}

#ifndef CYCLOTORI_NO_MAIN
#include <stdio.h>

int main(void)
{
    static const residue one[DEGREE] = {{1}};
    static residue power[DEGREE], identity[DEGREE];
    static field_element g, x;
    field_from_integers(&g, GENERATOR);
    field_pow(&x, &g, &EXPONENT, 1);
    field_add(&x, &x, &g, -1);
    field_add(&x, &x, &g, 1);
    field_to_integers(power, &x);
    field_pow(&x, &g, ORDER, ORDER_WORDS);
    field_to_integers(identity, &x);
    const bool passed = !memcmp(power, POWER, sizeof power) && !memcmp(identity, one, sizeof one);
    printf("%s: self-test %s\n", SET_NAME, passed ? "passed" : "FAILED");
    return !passed;
}
#endif
