/* F_p[X]/(f) on FLINT, behind one interface: fq_nmod if p fits a word (CT_ONE_WORD), else fq.
 * An element is `degree` stored residues. Outputs may equal inputs, except in field_apply. */
#include "multiprecision.h"

#ifdef CT_ONE_WORD
#include <flint/fq_nmod.h>
#include <flint/nmod_poly.h>
#include <flint/nmod_vec.h>

typedef struct {
    fq_nmod_ctx_t ctx;
    int degree, words;
} flint_field;

/* f is monic, and `modulus` holds its lower coefficients. */
static void field_init(flint_field *field, const uint64_t *p, const uint64_t *modulus)
{
    nmod_poly_t f;
    nmod_poly_init(f, p[0]);
    nmod_poly_set_coeff_ui(f, field->degree, 1);
    for (int i = 0; i < field->degree; i++)
        nmod_poly_set_coeff_ui(f, i, modulus[i]);
    fq_nmod_ctx_init_modulus(field->ctx, f, "x");
    nmod_poly_clear(f);
}

static void field_clear(flint_field *field)
{
    fq_nmod_ctx_clear(field->ctx);
}

static void field_multiply(uint64_t *r, const uint64_t *a, const uint64_t *b,
                           const flint_field *field)
{
    const int n = field->degree;
    ulong product[2 * n];
    _nmod_poly_mul(product, MPN(a), n, MPN(b), n, field->ctx->mod);
    _fq_nmod_reduce(product, 2 * n - 1, field->ctx);
    memcpy(r, product, n * sizeof *r);
}

/* By the extended Euclidean algorithm; a is not zero. */
static void field_invert(uint64_t *r, const uint64_t *a, const flint_field *field)
{
    fq_nmod_t x;
    fq_nmod_init2(x, field->ctx);
    for (int i = 0; i < field->degree; i++)
        nmod_poly_set_coeff_ui(x, i, a[i]);
    fq_nmod_inv(x, x, field->ctx);
    for (int i = 0; i < field->degree; i++)
        r[i] = nmod_poly_get_coeff_ui(x, i);
    fq_nmod_clear(x, field->ctx);
}

/* r = matrix times a; the matrix is stored by rows. */
static void field_apply(uint64_t *r, const uint64_t *matrix, const uint64_t *a,
                        const flint_field *field)
{
    const int n = field->degree;
    const dot_params_t method = _nmod_vec_dot_params(n, field->ctx->mod);
    for (int i = 0; i < n; i++)
        r[i] = _nmod_vec_dot(MPN(matrix + i * n), MPN(a), n, field->ctx->mod, method);
}

#else
#include <flint/fmpz.h>
#include <flint/fmpz_mod.h>
#include <flint/fmpz_mod_poly.h>
#include <flint/fmpz_poly.h>
#include <flint/fmpz_vec.h>
#include <flint/fq.h>

typedef struct {
    fq_ctx_t ctx;
    int degree, words;
    const uint64_t *p;
} flint_field;

static void read_residues(fmpz *r, const uint64_t *a, const flint_field *field)
{
    for (int i = 0; i < field->degree; i++)
        fmpz_set_ui_array(r + i, MPN(a + i * field->words), field->words);
}

/* f is monic, and `modulus` holds its lower coefficients. p must outlive the field. */
static void field_init(flint_field *field, const uint64_t *p, const uint64_t *modulus)
{
    fmpz_t prime;
    fmpz_mod_ctx_t residues;
    fmpz_mod_poly_t f;
    field->p = p;
    fmpz_init(prime);
    fmpz_set_ui_array(prime, MPN(p), field->words);
    fmpz_mod_ctx_init(residues, prime);
    fmpz_mod_poly_init(f, residues);
    fmpz_mod_poly_set_coeff_ui(f, field->degree, 1, residues);
    read_residues(f->coeffs, modulus, field);
    fq_ctx_init_modulus(field->ctx, f, residues, "x");
    fmpz_mod_poly_clear(f, residues);
    fmpz_mod_ctx_clear(residues);
    fmpz_clear(prime);
}

static void field_clear(flint_field *field)
{
    fq_ctx_clear(field->ctx);
}

static void field_multiply(uint64_t *r, const uint64_t *a, const uint64_t *b,
                           const flint_field *field)
{
    const int n = field->degree;
    fmpz *x = _fmpz_vec_init(4 * n), *y = x + n, *product = y + n;
    read_residues(x, a, field);
    if (a == b) {
        _fmpz_poly_sqr(product, x, n);
    } else {
        read_residues(y, b, field);
        _fmpz_poly_mul(product, x, n, y, n);
    }
    _fq_reduce(product, 2 * n - 1, field->ctx);
    for (int i = 0; i < n; i++)
        fmpz_get_ui_array(MPN(r + i * field->words), field->words, product + i);
    _fmpz_vec_clear(x, 4 * n);
}

/* By the extended Euclidean algorithm; a is not zero. */
static void field_invert(uint64_t *r, const uint64_t *a, const flint_field *field)
{
    fq_t x;
    fmpz_poly_init2(x, field->degree);
    read_residues(x->coeffs, a, field);
    _fmpz_poly_set_length(x, field->degree);
    _fmpz_poly_normalise(x);
    fq_inv(x, x, field->ctx);
    memset(r, 0, field->degree * field->words * sizeof *r);
    for (int i = 0; i < x->length; i++)
        fmpz_get_ui_array(MPN(r + i * field->words), field->words, x->coeffs + i);
    fmpz_poly_clear(x);
}

/* r = matrix times a; the matrix is stored by rows. */
static void field_apply(uint64_t *r, const uint64_t *matrix, const uint64_t *a,
                        const flint_field *field)
{
    const int words = field->words;
    mp_limb_t product[2 * words], sum[2 * words + 1], quotient[words + 2];
    for (int i = 0; i < field->degree; i++, r += words) {
        memset(sum, 0, sizeof sum);
        for (int j = 0; j < field->degree; j++, matrix += words) {
            if (mpn_zero_p(MPN(matrix), words))
                continue;
            mpn_mul_n(product, MPN(matrix), MPN(a + j * words), words);
            sum[2 * words] += mpn_add_n(sum, sum, product, 2 * words);
        }
        mpn_tdiv_qr(quotient, MPN(r), 0, sum, 2 * words + 1, MPN(field->p), words);
    }
}
#endif
