/* Between residues modulo p and vectors of a number system whose coefficients fit signed words. */
#include "amns/evaluation.h"

enum { PLACE_WORDS = 4 };

/* `tables` holds, in this order:
 *   - p and the n powers of gamma;
 *   - the rows of B;
 *   - for each j and each word i of a residue, 2^(64i) times entry (0, j) of 1/B, modulo 2^64 and
 *     with 192 bits after the point. */
typedef struct {
    uint64_t degree, words, tables[];
} converter;

CT_EXPORT void *ct_new(const uint64_t *parameters)
{
    const size_t n = parameters[0], words = parameters[1];
    const size_t size = 8 * (2 + (n + 1) * words + n * n + n * words * PLACE_WORDS);
    void *self = malloc(size);
    return self ? memcpy(self, parameters, size) : NULL;
}

CT_EXPORT void ct_free(void *self)
{
    free(self);
}

/* The sum of x[i] places[i], rounded, modulo 2^64. The error before rounding is below 2^-120. */
static uint64_t nearest(const uint64_t *x, const uint64_t *places, int words)
{
    ct_u128 low[PLACE_WORDS] = {0}, high[PLACE_WORDS] = {0};
    for (int i = 0; i < words; i++) {
        CT_UNROLL
        for (int k = 0; k < PLACE_WORDS; k++) {
            const ct_u128 product = (ct_u128) x[i] * places[i * PLACE_WORDS + k];
            low[k] += (uint64_t) product;
            high[k] += product >> 64;
        }
    }
    low[PLACE_WORDS - 2] += 1ull << 63;
    for (int k = 1; k < PLACE_WORDS; k++)
        low[k] += high[k - 1] + (low[k - 1] >> 64);
    return (uint64_t) low[PLACE_WORDS - 1];
}

/* out = x - round(x/B) B for each of the n residues x in a. The results fit words, so it is enough
 * to compute modulo 2^64. */
CT_ENTRY(ct_encode, converter, self)
{
    const int degree = self->degree, words = self->words;
    const uint64_t *rows = self->tables + (degree + 1) * words, *places = rows + degree * degree;
    memset(out, 0, sizeof *out * n * degree);
    for (; n--; a += words, out += degree) {
        out[0] = a[0];
        for (int j = 0; j < degree; j++) {
            const uint64_t multiple = nearest(a, places + j * words * PLACE_WORDS, words);
            for (int i = 0; i < degree; i++)
                out[i] -= multiple * rows[j * degree + i];
        }
    }
    return CT_OK;
}

/* out = the values of the n vectors in a. */
CT_ENTRY(ct_decode, converter, self)
{
    for (; n--; a += self->degree, out += self->words)
        amns_evaluate(out, (const int64_t *) a, NULL, self->degree, self->tables, self->words);
    return CT_OK;
}
