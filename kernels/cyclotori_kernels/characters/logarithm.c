/* log_g(x^r mod p), where g has prime order d < 2^40 and p = rd + 1: Monnerat, Oswald and Vaudenay,
 * "Optimization of the MOVA Undeniable Signature Scheme", Sections 5 and 6.2.
 *
 * The table holds no keys. A slot is empty, or has j + 1 for one g^j, or is flagged. The slots of a
 * key are named by its successive windows of bits, and past the last by hashes. When two keys meet,
 * the slot is flagged and both move on; so a key's first unflagged slot is its own. */
#include "multiprecision.h"

#define FLAGGED UINT32_MAX

enum { TABLE, BSGS, RHO };

typedef struct {
    uint64_t method, d, entries;
    int words, index_bits, windows;
    mpz_t p, r, g, giant; /* giant = g^-entries */
    uint32_t *slots;
    uint64_t *low_words; /* of the baby steps, to tell a miss from a hit */
} logarithm;

CT_EXPORT void ct_free(void *untyped)
{
    logarithm *self = untyped;
    mpz_clears(self->p, self->r, self->g, self->giant, NULL);
    free(self->slots);
    free(self->low_words);
    free(self);
}

/* The parameters are the method, d, the table's entries and index bits, the words of p, p and g. */
CT_EXPORT void *ct_new(const uint64_t *parameters)
{
    logarithm *self = malloc(sizeof *self);
    if (!self)
        return NULL;
    *self = (logarithm) {.method = parameters[0], .d = parameters[1], .entries = parameters[2],
                         .index_bits = parameters[3], .words = parameters[4]};
    mpz_t view;
    mpz_inits(self->r, self->giant, NULL);
    mpz_init_set(self->p, ct_view(view, parameters + 5, self->words));
    mpz_init_set(self->g, ct_view(view, parameters + 5 + self->words, self->words));
    mpz_tdiv_q_ui(self->r, self->p, self->d);
    mpz_powm_ui(self->giant, self->g, self->d - self->entries, self->p);
    self->windows = mpz_sizeinbase(self->p, 2) / self->index_bits;
    self->slots = calloc((size_t) 1 << self->index_bits, sizeof *self->slots);
    self->low_words = calloc(self->method == BSGS ? self->entries : 1, sizeof *self->low_words);
    if (self->slots && self->low_words)
        return self;
    ct_free(self);
    return NULL;
}

static uint64_t mix(uint64_t x)
{
    x = (x ^ x >> 32) * 0x9e3779b97f4a7c15u;
    x = (x ^ x >> 29) * 0xbf58476d1ce4e5b9u;
    return x ^ x >> 32;
}

static uint32_t *first_unflagged(const logarithm *self, mpz_srcptr key)
{
    const uint64_t *words = (const uint64_t *) mpz_limbs_read(key);
    const int count = mpz_size(key);
    for (int turn = 0;; turn++) {
        uint64_t index = mix(turn);
        if (turn < self->windows)
            index = ct_bits(words, count, turn * self->index_bits);
        for (int i = 0; turn >= self->windows && i < count; i++)
            index = mix(index ^ words[i]);
        uint32_t *slot = self->slots + index % ((uint64_t) 1 << self->index_bits);
        if (*slot != FLAGGED)
            return slot;
    }
}

static void insert(const logarithm *self, mpz_srcptr key, uint32_t j)
{
    uint32_t *slot;
    while (*(slot = first_unflagged(self, key))) {
        const uint32_t incumbent = *slot - 1;
        mpz_t its_key;
        *slot = FLAGGED;
        mpz_init(its_key);
        mpz_powm_ui(its_key, self->g, incumbent, self->p);
        insert(self, its_key, incumbent);
        mpz_clear(its_key);
    }
    *slot = j + 1;
}

static void multiply(const logarithm *self, mpz_t x, mpz_srcptr y, mpz_t wide)
{
    mpz_mul(wide, x, y);
    mpz_tdiv_r(x, wide, self->p);
}

/* Enter the n powers of g from the exponent *a on. This writes to the table, so it must be done
 * before the context is shared. */
CT_ENTRY(ct_fill, logarithm, self)
{
    mpz_t key, wide;
    mpz_inits(key, wide, NULL);
    mpz_powm_ui(key, self->g, *a, self->p);
    for (*out = *a; n--; ++*out) {
        insert(self, key, *out);
        if (self->method == BSGS)
            self->low_words[*out] = mpz_getlimbn(key, 0);
        multiply(self, key, self->g, wide);
    }
    mpz_clears(key, wide, NULL);
    return CT_OK;
}

static uint64_t giant_steps(const logarithm *self, mpz_t y, mpz_t wide)
{
    for (uint64_t base = 0;; base += self->entries, multiply(self, y, self->giant, wide)) {
        const uint32_t found = *first_unflagged(self, y);
        if (found && self->low_words[found - 1] == mpz_getlimbn(y, 0)) {
            mpz_powm_ui(wide, self->g, found - 1, self->p);
            if (!mpz_cmp(wide, y))
                return base + found - 1;
        }
    }
}

/* Pollard's walk on g^u y^v, with Brent's search for its cycle. A collision that has equal v
 * says nothing, and the walk starts again from elsewhere. */
static uint64_t rho(const logarithm *self, mpz_t y, mpz_t wide)
{
    const uint64_t d = self->d;
    uint64_t u, v, marked_u, marked_v, attempt = 0;
    mpz_t point, mark;
    mpz_inits(point, mark, NULL);
    do {
        const uint64_t salt = mix(++attempt);
        uint64_t steps = 0;
        marked_u = u = salt % d;
        marked_v = v = 0;
        mpz_powm_ui(point, self->g, u, self->p);
        do {
            if ((steps & (steps - 1)) == 0) {
                mpz_set(mark, point);
                marked_u = u;
                marked_v = v;
            }
            const int part = mix(mpz_getlimbn(point, 0) ^ salt) % 3;
            multiply(self, point, part == 0 ? self->g : part == 1 ? y : point, wide);
            u = (part == 2 ? 2 * u : u + (part == 0)) % d;
            v = (part == 2 ? 2 * v : v + (part == 1)) % d;
            steps++;
        } while (mpz_cmp(point, mark));
    } while (v == marked_v);
    mpz_set_ui(point, v + d - marked_v);
    mpz_set_ui(mark, d);
    mpz_invert(point, point, mark);
    const uint64_t result = (ct_u128) (marked_u + d - u) * mpz_get_ui(point) % d;
    mpz_clears(point, mark, NULL);
    return result;
}

/* out = the logarithm of a^r, for a residue a that is not 0. */
CT_ENTRY(ct_logarithm, logarithm, self)
{
    mpz_t view, y, wide;
    mpz_inits(y, wide, NULL);
    mpz_powm(y, ct_view(view, a, self->words), self->r, self->p);
    if (self->method == TABLE)
        *out = *first_unflagged(self, y) - 1;
    else
        *out = (self->method == BSGS ? giant_steps : rho)(self, y, wide);
    mpz_clears(y, wide, NULL);
    return CT_OK;
}
