/* Run a fixed sequence of products in a group kernel's field, and of affine maps over F_p.
 * Charts and Weil restrictions are such sequences; cyclotori.fields.circuit writes them.
 *
 * The machine has a tape of stored residues, which starts with its two inputs, and registers for
 * working elements. Each is written once. */
#include "groups/group.h"
#include "multiprecision.h"
#include <flint/nmod.h>
#include <flint/ulong_extras.h>

typedef enum {
    LOAD,     /* register target = the element at tape position a */
    STORE,    /* tape position target = register a */
    MULTIPLY, /* register target = register a times (register b)^(p^n) */
    AFFINE,   /* n residues from target = the rows that start at data + a */
    DIVIDE,   /* n residues from target = those from a over the one at b; zeros if that is zero */
    ENTER,    /* register target = register a, as an accumulator */
    SQUARE,   /* register target = the accumulator a, which lies in the group, squared n times */
    LEAVE     /* register target = the accumulator a, as a working element */
} opcode;

typedef struct {
    uint64_t op, target, a, b, n;
} instruction;

enum { SHORT_ROWS = 8 };

/* The parameters are this header, p, the instructions, and the data. The data holds rows in blocks:
 * of SHORT_ROWS for p < 2^32, and of one otherwise. A block is its number of terms and each row's
 * constant, then for each term a tape position and each row's coefficient. */
typedef struct {
    uint64_t group, words, tape_length, registers, input_lengths[2], output, output_length;
    uint64_t instructions, data_words;
} header;

typedef struct {
    header header;
    nmod_t word_modulus;
    uint64_t p[];
} circuit;

/* A block of SHORT_ROWS rows, for p < 2^32 and fewer than 2^16 terms. A product fits a word, and
 * its halves are summed with no carry. The quotient is below 2^48, so a double finds it to within
 * 3/4. The compiler turns the loops over the rows into vector instructions. */
static const uint64_t *short_rows(uint64_t *r, const uint64_t *block, const uint64_t *tape,
                                  int64_t p, double inverse)
{
    const size_t terms = *block++;
    uint64_t whole[SHORT_ROWS], upper[SHORT_ROWS] = {0};
    memcpy(whole, block, sizeof whole);
    block += SHORT_ROWS;
    for (size_t term = 0; term < terms; term++, block += 1 + SHORT_ROWS) {
        const uint64_t x = tape[block[0]];
        for (int i = 0; i < SHORT_ROWS; i++) {
            const uint64_t product = x * block[1 + i];
            whole[i] += product;
            upper[i] += product >> 32;
        }
    }
    for (int i = 0; i < SHORT_ROWS; i++) {
        const double sum = (int64_t) upper[i] * 0x1p32 + (int64_t) (whole[i] - (upper[i] << 32));
        const int64_t residue = whole[i] - (uint64_t) (int64_t) (sum * inverse + 0.5) * p;
        r[i] = residue + (p & residue >> 63);
    }
    return block;
}

static const uint64_t *word_row(uint64_t *r, const uint64_t *row, const uint64_t *tape, nmod_t p)
{
    const uint64_t *end = row + 2 + 2 * row[0];
    ct_u128 sum = row[1];
    ulong top = 0, residue;
    for (row += 2; row < end; row += 2)
        top += __builtin_add_overflow(sum, (ct_u128) tape[row[0]] * row[1], &sum);
    ulong high = (ulong) (sum >> 64);
    if (top || high >= p.n)
        NMOD2_RED2(high, top, high, p);
    NMOD_RED2(residue, high, (ulong) sum, p);
    *r = residue;
    return end;
}

static void word_divide(uint64_t *r, const uint64_t *a, uint64_t divisor, size_t count, nmod_t p)
{
    const ulong inverse = divisor ? n_invmod(divisor, p.n) : 0;
    for (size_t i = 0; i < count; i++)
        r[i] = nmod_mul(a[i], inverse, p);
}

static const uint64_t *long_row(uint64_t *r, const uint64_t *row, const uint64_t *tape,
                                const circuit *self)
{
    const size_t words = self->header.words, terms = *row++;
    mp_limb_t sum[2 * words + 1], product[2 * words], quotient[words + 2];
    memset(sum, 0, sizeof sum);
    memcpy(sum, row, words * sizeof *row);
    row += words;
    for (size_t i = 0; i < terms; i++, row += 1 + words) {
        mpn_mul_n(product, MPN(tape + row[0] * words), MPN(row + 1), words);
        sum[2 * words] += mpn_add_n(sum, sum, product, 2 * words);
    }
    mpn_tdiv_qr(quotient, MPN(r), 0, sum, 2 * words + 1, MPN(self->p), words);
    return row;
}

static void long_divide(uint64_t *r, const uint64_t *a, const uint64_t *divisor, size_t count,
                        const circuit *self)
{
    const int words = (int) self->header.words;
    mpz_t views[2], inverse, quotient;
    mpz_srcptr p = ct_view(views[0], self->p, words);
    mpz_inits(inverse, quotient, NULL);
    if (!mpz_invert(inverse, ct_view(views[1], divisor, words), p))
        mpz_set_ui(inverse, 0);
    for (size_t i = 0; i < count; i++) {
        mpz_mul(quotient, inverse, ct_view(views[1], a + i * words, words));
        mpz_mod(quotient, quotient, p);
        ct_set_words(r + i * words, words, quotient);
    }
    mpz_clears(inverse, quotient, NULL);
}

/* out = the circuit's output for the inputs a and b. */
CT_ENTRY(ct_run, circuit, self)
{
    const header *h = &self->header;
    const ct_group *group = (const ct_group *) (uintptr_t) h->group;
    const instruction *program = (const instruction *) (self->p + h->words);
    const uint64_t *data = (const uint64_t *) (program + h->instructions);
    const size_t words = h->words, residue_size = words * sizeof *a;
    const size_t size = ct_aligned_size(group->element_size);
    const size_t factor_size = ct_aligned_size(group->factor_size);

    /* The tape is written in order, so a map's last block may overrun its target. */
    const size_t tape_size = (h->tape_length + SHORT_ROWS) * residue_size;
    char *factor;
    void *block = ct_scratch(factor_size + h->registers * size + tape_size, &factor);
    if (!block)
        return CT_NO_MEMORY;
    char *registers = factor + factor_size;
    uint64_t *tape = (uint64_t *) (registers + h->registers * size);
    memcpy(tape, a, h->input_lengths[0] * residue_size);
    memcpy(tape + h->input_lengths[0] * words, b, h->input_lengths[1] * residue_size);

    const instruction *last = NULL; /* the latest product; the next may use its factor again */
    for (const instruction *step = program; step < program + h->instructions; step++) {
        switch ((opcode) step->op) {
        case LOAD:
            group->load(registers + step->target * size, tape + step->a * words, group);
            break;
        case STORE:
            group->store(tape + step->target * words, registers + step->a * size, group);
            break;
        case MULTIPLY: {
            void *r = memcpy(registers + step->target * size, registers + step->a * size, size);
            const int k = (int) step->n;
            const bool any_conjugate = group->multiply_conjugate;
            if (!last || last->b != step->b || (!any_conjugate && last->n != step->n))
                group->prepare(factor, registers + step->b * size, any_conjugate ? 0 : k, group);
            if (any_conjugate)
                group->multiply_conjugate(r, factor, k, group);
            else
                group->multiply(r, factor, group);
            last = step;
            break;
        }
        case ENTER:
        case SQUARE:
        case LEAVE: {
            void *r = memcpy(registers + step->target * size, registers + step->a * size, size);
            for (size_t i = 0; i < step->n; i++)
                group->square(r, group);
            if (step->op != SQUARE && group->enter)
                (step->op == ENTER ? group->enter : group->leave)(r, group);
            break;
        }
        case AFFINE: {
            const uint64_t *row = data + step->a;
            const double inverse = 1.0 / self->p[0];
            const bool is_short = words == 1 && self->p[0] >> 32 == 0;
            for (size_t i = step->target; i < step->target + step->n; i += is_short ? SHORT_ROWS : 1) {
                if (is_short)
                    row = short_rows(tape + i, row, tape, self->p[0], inverse);
                else if (words == 1)
                    row = word_row(tape + i, row, tape, self->word_modulus);
                else
                    row = long_row(tape + i * words, row, tape, self);
            }
            break;
        }
        case DIVIDE:
            if (words == 1)
                word_divide(tape + step->target, tape + step->a, tape[step->b], step->n,
                            self->word_modulus);
            else
                long_divide(tape + step->target * words, tape + step->a * words,
                            tape + step->b * words, step->n, self);
            break;
        }
    }
    memcpy(out, tape + h->output * words, h->output_length * residue_size);
    free(block);
    return CT_OK;
}

CT_EXPORT void *ct_new(const uint64_t *parameters)
{
    header h;
    memcpy(&h, parameters, sizeof h);
    const size_t size = (h.words + h.data_words) * sizeof(uint64_t)
                        + h.instructions * sizeof(instruction);
    circuit *self = malloc(sizeof *self + size);
    if (self) {
        self->header = h;
        memcpy(self->p, parameters + sizeof h / sizeof *parameters, size);
        if (h.words == 1)
            nmod_init(&self->word_modulus, self->p[0]);
    }
    return self;
}

CT_EXPORT void ct_free(void *self)
{
    free(self);
}
