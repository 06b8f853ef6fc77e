/* The quartic or the cubic residue symbol, as ORDER says. The time depends on both operands. */
#include "characters/classical.h"
#include "characters/lehmer.h"
#include <stdatomic.h>

enum { LEHMER, BASIC, DAMGARD_FRANDSEN, APPROXIMATE, MIXED };

/* Nothing but integers. */
typedef struct {
    scratch work;
    quadratic z[4];
} frame;

/* Allocating a frame's integers costs a tenth of a symbol, so one frame is kept between calls.
 * A thread that finds it taken makes its own. */
typedef struct {
    laws laws;
    _Atomic(frame *) spare;
} context;

static frame *new_frame(void)
{
    frame *f = malloc(sizeof *f);
    for (size_t i = 0; f && i < sizeof *f / sizeof(mpz_t); i++)
        mpz_init((mpz_ptr) f + i);
    return f;
}

static void free_frame(frame *f)
{
    for (size_t i = 0; f && i < sizeof *f / sizeof(mpz_t); i++)
        mpz_clear((mpz_ptr) f + i);
    free(f);
}

CT_EXPORT void *ct_new(CT_UNUSED const uint64_t *parameters)
{
    context *self = malloc(sizeof *self);
    frame *f = self ? new_frame() : NULL;
    if (!f) {
        free(self);
        return NULL;
    }
    tabulate(&self->laws, &f->work, f->z);
    atomic_init(&self->spare, f);
    return self;
}

CT_EXPORT void ct_free(void *self)
{
    free_frame(((context *) self)->spare);
    free(self);
}

/* The symbol by algorithm n. b has the signed numbers of words of the coordinates of alpha and of
 * beta, and a their absolute values end to end. out is the exponent, or NOT_COPRIME, and the number
 * of iterations. */
CT_ENTRY(ct_symbol, context, self)
{
    _Atomic(frame *) *spare = &((context *) self)->spare;
    const int64_t *sizes = (const int64_t *) b;
    const long longest = labs(sizes[2]) > labs(sizes[3]) ? labs(sizes[2]) : labs(sizes[3]);
    const long digits = 64 * longest / DIGIT_BITS + HEAD_DIGITS + SPARE_DIGITS + 1;
    char *memory;
    void *block = ct_scratch(digits * sizeof(quad), &memory);
    frame *f = block ? atomic_exchange(spare, NULL) : NULL;
    if (!block || (!f && !(f = new_frame()))) {
        free(block);
        return CT_NO_MEMORY;
    }
    mpz_t view;
    for (int i = 0; i < 4; a += labs(sizes[i++]))
        mpz_set(i % 2 ? f->z[i / 2].y : f->z[i / 2].x, ct_view(view, a, sizes[i]));

    out[1] = 0;
    if (n == LEHMER)
        out[0] = lehmer(&self->laws, &f->work, f->z, (quad *) memory, out + 1);
    else if (n == BASIC)
        out[0] = basic(&f->work, f->z, f->z + 1, out + 1);
    else
        out[0] = damgard_frandsen(&f->work, f->z, f->z + 1, out + 1, n == APPROXIMATE, n == MIXED);
    free_frame(atomic_exchange(spare, f));
    free(block);
    return CT_OK;
}
