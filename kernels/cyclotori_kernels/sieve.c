/* Sieve the values of Phi_n along a progression q = first + k step, for those with many small
 * factors. Each prime factor that does not divide n is 1 modulo n, and has phi(n) roots. */
#include "multiprecision.h"
#include <flint/ulong_extras.h>
#include <math.h>

enum { COMPOSITE_BOUND = 1 << 12, LEVELS = 256 };

/* Each row of `table` is a prime below 2^32 and its roots. */
typedef struct {
    uint64_t rows, roots;
    uint32_t table[];
} factor_base;

/* The operands of ct_sieve; `first` and then `step` follow, of `words` words each. */
typedef struct {
    uint64_t length, lowest, highest, most, words, numbers[];
} request;

static bool has_order(ulong z, ulong n, const n_factor_t *factors, ulong p)
{
    for (int i = 0; i < factors->num; i++)
        if (n_powmod(z, n / factors->p[i], p) == 1)
            return false;
    return true;
}

/* The parameters are n, and the bound on the primes. */
CT_EXPORT void *ct_new(const uint64_t *parameters)
{
    const ulong n = parameters[0], bound = parameters[1], roots = n_euler_phi(n);
    n_factor_t factors;
    n_factor_init(&factors);
    n_factor(&factors, n, 1);
    /* By Brun and Titchmarsh, there are fewer than 2 bound/(phi(n) log(bound/n)) such primes. */
    const size_t most_rows = 2 * bound / roots / log((double) bound / n) + 1;
    factor_base *self = malloc(sizeof *self + most_rows * (roots + 1) * sizeof *self->table);
    if (!self)
        return NULL;
    *self = (factor_base) {.roots = roots};
    n_primes_t primes;
    n_primes_init(primes);
    uint32_t *row = self->table;
    for (ulong p; (p = n_primes_next(primes)) < bound;) {
        if ((p - 1) % n)
            continue;
        ulong z = 1;
        for (ulong g = 2; !has_order(z, n, &factors, p); g++)
            z = n_powmod(g, (p - 1) / n, p);
        *row++ = p;
        for (ulong i = 1, power = z; i <= n; i++, power = power * z % p)
            if (n_gcd(i, n) == 1)
                *row++ = power;
        self->rows++;
    }
    n_primes_clear(primes);
    return self;
}

CT_EXPORT void ct_free(void *self)
{
    free(self);
}

/* The k at which q is a given residue modulo p is (residue + offset) scale. */
typedef struct {
    uint64_t offset, scale;
} solver;

/* The scale is 0 if p divides the step. */
static solver solve_modulo(const request *r, ulong p)
{
    const ulong step = mpn_mod_1(MPN(r->numbers + r->words), r->words, p);
    return (solver) {p - mpn_mod_1(MPN(r->numbers), r->words, p), step ? n_invmod(step, p) : 0};
}

/* Keep the highest `most` places of the wanted levels, the earliest among equals; zero the rest. */
static void select_places(uint8_t *logs, const request *r)
{
    uint64_t counts[LEVELS] = {0}, room = r->most, level = r->highest;
    for (uint64_t k = 0; k < r->length; k++)
        if (logs[k] >= r->lowest)
            counts[logs[k]]++;
    for (; level > r->lowest && counts[level] < room; level--)
        room -= counts[level];
    for (uint64_t k = 0; k < r->length; k++) {
        if (logs[k] == level && room)
            room--;
        else if (logs[k] <= level || logs[k] > r->highest)
            logs[k] = 0;
    }
}

/* A place's level is the sum of the rounded log2 p of its primes; a q with a small factor has none.
 * Needs 0 < lowest <= highest < LEVELS. out is a count, of at most n, and that many pairs (k, p) of
 * a selected place and one of its primes. */
CT_ENTRY(ct_sieve, factor_base, self)
{
    const request *r = (const request *) a;
    const uint64_t length = r->length, width = self->roots + 1;
    uint8_t *logs = calloc(length, 1);
    uint32_t *starts = malloc((self->rows * width + 1) * sizeof *starts);
    if (!logs || !starts) {
        free(logs);
        free(starts);
        return CT_NO_MEMORY;
    }
    for (uint64_t at = 0; at < self->rows * width; at += width) {
        const uint64_t p = self->table[at];
        const solver s = solve_modulo(r, p);
        const uint8_t weight = lrint(log2(p));
        for (uint64_t i = at + 1; i < at + width; i++) {
            starts[i] = s.scale ? (self->table[i] + s.offset) * s.scale % p : length;
            for (uint64_t k = starts[i]; k < length; k += p)
                logs[k] += weight;
        }
    }
    for (ulong p = 2; p < COMPOSITE_BOUND; p = n_nextprime(p, 1)) {
        const solver s = solve_modulo(r, p);
        for (uint64_t k = s.scale ? s.offset * s.scale % p : length; k < length; k += p)
            logs[k] = 0;
    }
    select_places(logs, r);

    uint64_t count = 0;
    for (uint64_t at = 0; at < self->rows * width; at += width) {
        const uint64_t p = self->table[at];
        for (uint64_t i = at + 1; i < at + width; i++) {
            for (uint64_t k = starts[i]; k < length; k += p) {
                if (logs[k] && count < (uint64_t) n) {
                    out[1 + 2 * count] = k;
                    out[2 + 2 * count++] = p;
                }
            }
        }
    }
    out[0] = count;
    free(logs);
    free(starts);
    return CT_OK;
}
