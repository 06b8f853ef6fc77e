/* Products and powers in any ct_group. This file is compiled once and serves every shape.
 * Its context is a plan: a group with one method of raising to a power. */
#include "groups/group.h"
#include "groups/recoding.h"

typedef enum { CT_WINDOWS, CT_JOINT_WINDOWS, CT_JOINT_SPARSE } ct_recoding;

typedef struct {
    const ct_group *group;
    int inverse; /* the k with a^(p^k) = 1/a in the group; 0 if there is none */
    ct_recoding recoding;
    bool is_signed;
    int width;    /* 0 chooses the best for each exponent */
    int step;     /* lambda = p^step */
    int quotient; /* the k with a/a^lambda = a^(p^k); 0 if there is none */
    ct_split split;
    size_t element_size, factor_size; /* rounded up to the alignment */
    char *one, *accumulator_one;
} ct_plan;

/* A conjugate of a working element; its factors are prepared when they are first used. */
typedef struct {
    const char *element;
    int conjugate;
    const char *factor[2]; /* for itself and for its inverse */
} table_entry;

/* Digit j > 0 of a row multiplies by table[j / 2], and digit -j by its inverse. */
typedef struct {
    int16_t *digits;
    table_entry *table;
    table_entry *first_table; /* the first of those that have the same elements */
} row;

/* The state of one multiple power. `memory` is the unused rest of one allocation. */
typedef struct {
    const ct_plan *plan;
    uint64_t *parts;
    bool *negative;
    int length; /* of a row */
    row *rows;
    int row_count;
    bool keep_factors;
    char *memory, *factor;
} workspace;

static void *take(workspace *w, size_t size)
{
    char *start = w->memory;
    w->memory += ct_aligned_size(size);
    return start;
}

static void *take_zeros(workspace *w, size_t size)
{
    return memset(take(w, size), 0, size);
}

/* r = a b^(p^k), on working elements. r may equal a; `factor` is scratch. */
static void multiply(char *r, const char *a, const char *b, int k, char *factor,
                     const ct_group *group)
{
    group->prepare(factor, b, k % group->degree, group);
    memmove(r, a, group->element_size);
    group->multiply(r, factor, group);
}

/* Square a working element in place. */
static void square(char *a, const ct_group *group)
{
    if (group->enter)
        group->enter(a, group);
    group->square(a, group);
    if (group->leave)
        group->leave(a, group);
}

static const uint64_t *part(const workspace *w, int index)
{
    return w->parts + index * w->plan->split.part_words;
}

static int part_bits(const workspace *w, int index)
{
    return ct_bit_length(part(w, index), w->plan->split.part_words);
}

static void apply_sign(int16_t *digits, const workspace *w, int index)
{
    if (w->negative[index])
        for (int at = 0; at < w->length; at++)
            digits[at] = (int16_t) -digits[at];
}

static row *add_row(workspace *w, int table_size)
{
    row *added = w->rows + w->row_count++;
    added->digits = take_zeros(w, w->length * sizeof *added->digits);
    added->table = added->first_table = take_zeros(w, table_size * sizeof *added->table);
    return added;
}

static int window_table_size(const ct_plan *plan, int width)
{
    return 1 << (width - 1 - plan->is_signed);
}

/* One row for each part of base number `index`. They share one table of odd powers. */
static void add_window_rows(workspace *w, const char *base, int index, int width)
{
    const ct_plan *plan = w->plan;
    const ct_group *group = plan->group;
    const int size = window_table_size(plan, width);
    char *odd = take(w, size * plan->element_size);

    memcpy(odd, base, group->element_size);
    if (size > 1) {
        char *next = odd + plan->element_size;
        memcpy(next, base, group->element_size);
        square(next, group);
        group->prepare(w->factor, next, 0, group);
        for (int j = 1; j < size; j++, next += plan->element_size) {
            memcpy(next, next - plan->element_size, group->element_size);
            group->multiply(next, w->factor, group);
        }
    }
    const row *first = w->rows + w->row_count;
    for (int i = 0; i < plan->split.parts; i++) {
        const int number = index * plan->split.parts + i;
        if (part_bits(w, number) == 0)
            continue;
        row *added = add_row(w, size);
        added->first_table = first->table;
        ct_recode_windows(added->digits, part(w, number), plan->split.part_words, width,
                          plan->is_signed);
        apply_sign(added->digits, w, number);
        for (int j = 0; j < size; j++) {
            added->table[j].element = odd + j * plan->element_size;
            added->table[j].conjugate = i * plan->step;
        }
    }
}

/* One row for the parts `first` and `second`, whose bases are x and y; second is -1 if absent.
 * Its table is x, y, xy, x/y. */
static void add_joint_row(workspace *w, const char *bases, int first, int second)
{
    static const int16_t column_digit[3][3] = {{-5, -1, -7}, {-3, 0, 3}, {7, 1, 5}};
    const ct_plan *plan = w->plan;
    const int words = plan->split.part_words, parts = plan->split.parts;
    const int numbers[2] = {first, second};
    row *added = add_row(w, 4);
    int16_t *digits[2] = {added->digits, take_zeros(w, w->length * sizeof(int16_t))};
    table_entry *x = added->table, *y = x + 1;

    const bool sparse = plan->recoding == CT_JOINT_SPARSE && second >= 0;
    if (sparse)
        ct_recode_joint_sparse(digits, (const uint64_t *[]) {part(w, first), part(w, second)},
                               words, w->length);
    for (int i = 0; i < 2 && numbers[i] >= 0; i++) {
        if (!sparse)
            ct_recode_windows(digits[i], part(w, numbers[i]), words, 1 + plan->is_signed,
                              plan->is_signed);
        apply_sign(digits[i], w, numbers[i]);
        x[i].element = bases + numbers[i] / parts * plan->element_size;
        x[i].conjugate = numbers[i] % parts * plan->step;
    }

    bool used[4] = {false};
    for (int at = 0; at < w->length; at++) {
        added->digits[at] = column_digit[digits[0][at] + 1][digits[1][at] + 1];
        used[abs(added->digits[at]) / 2] = true;
    }
    for (int j = 2; j < 4; j++) {
        if (!used[j])
            continue;
        x[j] = *x;
        if (j == 3 && plan->quotient && x->element == y->element) {
            x[j].conjugate += plan->quotient;
        } else {
            const int degree = plan->group->degree;
            int k = y->conjugate + degree - x->conjugate % degree + (j == 3 ? plan->inverse : 0);
            char *product = take(w, plan->element_size);
            multiply(product, x->element, y->element, k, w->factor, plan->group);
            x[j].element = product;
        }
    }
}

/* The factor in *slot, which is prepared now if this is its first use. */
static const char *factor_in(const char **slot, const char *element, int k, workspace *w)
{
    if (*slot)
        return *slot;
    char *factor = w->factor;
    if (w->keep_factors)
        *slot = factor = take(w, w->plan->factor_size);
    w->plan->group->prepare(factor, element, k, w->plan->group);
    return factor;
}

static void multiply_by_digit(char *accumulator, const row *source, int digit, workspace *w)
{
    const ct_group *group = w->plan->group;
    table_entry *entry = source->table + abs(digit) / 2;
    const bool inverted = digit < 0;
    const int k = (entry->conjugate + (inverted ? w->plan->inverse : 0)) % group->degree;
    if (group->multiply_conjugate) {
        const char **slot = source->first_table[abs(digit) / 2].factor;
        group->multiply_conjugate(accumulator, factor_in(slot, entry->element, 0, w), k, group);
    } else {
        group->multiply(accumulator, factor_in(entry->factor + inverted, entry->element, k, w), group);
    }
}

/* Square and multiply, over all rows at once. */
static void evaluate_rows(uint64_t *out, workspace *w)
{
    const ct_group *group = w->plan->group;
    char *accumulator = take(w, w->plan->element_size);
    bool started = false;

    memcpy(accumulator, w->plan->accumulator_one, group->element_size);
    for (int at = w->length - 1; at >= 0; at--) {
        if (started)
            group->square(accumulator, group);
        for (const row *source = w->rows; source < w->rows + w->row_count; source++) {
            if (source->digits[at]) {
                multiply_by_digit(accumulator, source, source->digits[at], w);
                started = true;
            }
        }
    }
    if (group->leave)
        group->leave(accumulator, group);
    group->store(out, accumulator, group);
}

/* out = the product of a[i]^b[i] over i < n. The a[i] are stored elements of the group, and the
 * b[i] lie in [0, its order) and have exponent_words words. The parts live on the stack, so the
 * caller keeps n small. */
CT_ENTRY(ct_multi_power, ct_plan, plan)
{
    const ct_split *split = &plan->split;
    const int count = n * split->parts;
    uint64_t parts[count * split->part_words];
    bool negative[count];
    row rows[count];
    workspace w = {.plan = plan, .parts = parts, .negative = negative, .rows = rows};

    for (int i = 0; i < n; i++)
        ct_split_exponent(parts + i * split->parts * split->part_words, negative + i * split->parts,
                          b + i * split->exponent_words, split);
    int total_bits = 0;
    for (int i = 0; i < count; i++) {
        const int bits = part_bits(&w, i);
        total_bits += bits;
        w.length = bits + 1 > w.length ? bits + 1 : w.length;
    }

    const bool joint = plan->recoding != CT_WINDOWS;
    const int width = plan->width ? plan->width : ct_best_width(total_bits / n, plan->is_signed);
    const size_t size = joint ? 4 : window_table_size(plan, width);
    const size_t row_bytes = 2 * ct_aligned_size(w.length * sizeof(int16_t))
                             + ct_aligned_size(size * sizeof(table_entry));
    const size_t elements = 1 + n + (joint ? (size_t) count + 1 : n * size);
    const size_t usable = (size_t) total_bits + count, possible = 2 * count * size;
    /* Factors that are seldom used twice would only push each other out of the cache. */
    w.keep_factors = joint || plan->group->costly_prepare || plan->group->multiply_conjugate
                     || (size_t) total_bits / (width + 1) >= possible;
    const size_t factors = 1 + w.keep_factors * (usable < possible ? usable : possible);
    void *block = ct_scratch(count * row_bytes + elements * plan->element_size
                                 + factors * plan->factor_size,
                             &w.memory);
    if (!block)
        return CT_NO_MEMORY;

    char *bases = take(&w, n * plan->element_size);
    w.factor = take(&w, plan->factor_size);
    for (int i = 0; i < n; i++)
        plan->group->load(bases + i * plan->element_size, a + i * plan->group->stored_words,
                          plan->group);
    if (joint)
        for (int i = 0; i < count; i += 2)
            add_joint_row(&w, bases, i, i + 1 < count ? i + 1 : -1);
    else
        for (int i = 0; i < n; i++)
            add_window_rows(&w, bases + i * plan->element_size, i, width);
    evaluate_rows(out, &w);
    free(block);
    return CT_OK;
}

/* out[i] = a[i]^b[i] for i < n. */
CT_ENTRY(ct_powers, ct_plan, plan)
{
    const int words = plan->group->stored_words;
    int status = CT_OK;
    for (int i = 0; i < n && status == CT_OK; i++, out += words, a += words)
        status = ct_multi_power(plan, out, a, b + i * plan->split.exponent_words, 1);
    return status;
}

/* Room for two working elements and a factor, which is w->factor. */
static void *reserve_product(workspace *w, const ct_plan *plan, char **x, char **y)
{
    void *block = ct_scratch(2 * plan->element_size + plan->factor_size, &w->memory);
    if (block) {
        *x = take(w, plan->element_size);
        *y = take(w, plan->element_size);
        w->factor = take(w, plan->factor_size);
    }
    return block;
}

/* out = a b^(p^n), for any field elements. */
CT_ENTRY(ct_multiply, ct_plan, plan)
{
    const ct_group *group = plan->group;
    workspace w;
    char *x, *y;
    void *block = reserve_product(&w, plan, &x, &y);
    if (!block)
        return CT_NO_MEMORY;
    group->load(x, a, group);
    group->load(y, b, group);
    multiply(x, x, y, n, w.factor, group);
    group->store(out, x, group);
    free(block);
    return CT_OK;
}

/* For timing: out = a^(2^n) if b is NULL, else a b^n by n products that each prepare b anew. */
CT_ENTRY(ct_repeat, ct_plan, plan)
{
    const ct_group *group = plan->group;
    workspace w;
    char *x, *y;
    void *block = reserve_product(&w, plan, &x, &y);
    if (!block)
        return CT_NO_MEMORY;
    group->load(x, a, group);
    group->load(y, b ? b : a, group);
    if (group->enter)
        group->enter(x, group);
    for (int i = 0; i < n; i++) {
        if (b)
            multiply(x, x, y, 0, w.factor, group);
        else
            group->square(x, group);
    }
    if (group->leave)
        group->leave(x, group);
    group->store(out, x, group);
    free(block);
    return CT_OK;
}

/* A fixed base g has a table of working elements, in rows i = 0, 1, ... that hold g^(j 2^(wi)) for
 * j = 1, 2, ... up to the largest digit. Here w is plan->width. */
static int fixed_row_size(const ct_plan *plan)
{
    return plan->is_signed ? 1 << (plan->width - 1) : (1 << plan->width) - 1;
}

/* out[0] = the size in bytes of one element of such a table. */
CT_ENTRY(ct_element_size, ct_plan, plan)
{
    out[0] = plan->element_size;
    return CT_OK;
}

/* Fill the aligned table `out` with n rows for the base a. */
CT_ENTRY(ct_fixed_table, ct_plan, plan)
{
    const ct_group *group = plan->group;
    workspace w;
    char *base, *unused, *entry = (char *) out;
    void *block = reserve_product(&w, plan, &base, &unused);
    if (!block)
        return CT_NO_MEMORY;
    group->load(base, a, group);
    for (int i = 0; i < n; i++) {
        const char *previous = plan->one;
        group->prepare(w.factor, base, 0, group);
        for (int j = 0; j < fixed_row_size(plan); j++, entry += plan->element_size) {
            previous = memcpy(entry, previous, group->element_size);
            group->multiply(entry, w.factor, group);
        }
        for (int j = 0; j < plan->width; j++)
            square(base, group);
    }
    free(block);
    return CT_OK;
}

/* out = g^b without a squaring, where a is g's table and has n rows, enough for any part of b. */
CT_ENTRY(ct_fixed_power, ct_plan, plan)
{
    const ct_group *group = plan->group;
    const int words = plan->split.part_words, width = plan->width, size = fixed_row_size(plan);
    uint64_t parts[plan->split.parts * words];
    bool negative[plan->split.parts];
    workspace w;
    char *product, *unused;
    void *block = reserve_product(&w, plan, &product, &unused);
    if (!block)
        return CT_NO_MEMORY;

    ct_split_exponent(parts, negative, b, &plan->split);
    memcpy(product, plan->one, group->element_size);
    for (int i = 0; i < plan->split.parts; i++) {
        int carry = 0;
        for (int at = 0; at < n; at++) {
            int digit = (int) (ct_bits(parts + i * words, words, at * width) & ((1u << width) - 1));
            digit += carry;
            carry = digit > size;
            digit -= carry << width;
            if (digit == 0)
                continue;
            const char *entry = (const char *) a + (at * size + abs(digit) - 1) * plan->element_size;
            int k = i * plan->step + ((digit < 0) != negative[i] ? plan->inverse : 0);
            multiply(product, product, entry, k, w.factor, group);
        }
    }
    group->store(out, product, group);
    free(block);
    return CT_OK;
}

/* Fill the aligned table `out` with the n stored elements at a. */
CT_ENTRY(ct_load_table, ct_plan, plan)
{
    for (int i = 0; i < n; i++)
        plan->group->load((char *) out + i * plan->element_size, a + i * plan->group->stored_words,
                          plan->group);
    return CT_OK;
}

/* out = the product of the a[j]^(p^k), for the n pairs (k, j) at b and the table a. */
CT_ENTRY(ct_table_product, ct_plan, plan)
{
    workspace w;
    char *product, *unused;
    void *block = reserve_product(&w, plan, &product, &unused);
    if (!block)
        return CT_NO_MEMORY;
    memcpy(product, plan->one, plan->group->element_size);
    for (int i = 0; i < n; i++, b += 2)
        multiply(product, product, (const char *) a + b[1] * plan->element_size, (int) b[0],
                 w.factor, plan->group);
    plan->group->store(out, product, plan->group);
    free(block);
    return CT_OK;
}

/* The parameters are the words below, then the stored identity, then the split's data. */
enum {
    GROUP, INVERSE, RECODING, IS_SIGNED, WIDTH, STEP, QUOTIENT,
    SPLIT_KIND, PARTS, EXPONENT_WORDS, PART_WORDS, DATA_WORDS, HEADER_WORDS
};

CT_EXPORT void *ct_new(const uint64_t *parameters)
{
    const ct_group *group = (const ct_group *) (uintptr_t) parameters[GROUP];
    const uint64_t *one = parameters + HEADER_WORDS;
    const size_t header_size = ct_aligned_size(sizeof(ct_plan));
    const size_t element_size = ct_aligned_size(group->element_size);
    const size_t data_size = parameters[DATA_WORDS] * sizeof(uint64_t);
    char *memory = ct_allocate(header_size + 2 * element_size + data_size);
    if (!memory)
        return NULL;

    ct_plan *plan = (ct_plan *) memory;
    *plan = (ct_plan) {
        .group = group,
        .inverse = (int) parameters[INVERSE],
        .recoding = (ct_recoding) parameters[RECODING],
        .is_signed = parameters[IS_SIGNED],
        .width = (int) parameters[WIDTH],
        .step = (int) parameters[STEP],
        .quotient = (int) parameters[QUOTIENT],
        .split = {
            .kind = (ct_split_kind) parameters[SPLIT_KIND],
            .parts = (int) parameters[PARTS],
            .exponent_words = (int) parameters[EXPONENT_WORDS],
            .part_words = (int) parameters[PART_WORDS],
            .data = memcpy(memory + header_size + 2 * element_size, one + group->stored_words,
                           data_size),
        },
        .element_size = element_size,
        .factor_size = ct_aligned_size(group->factor_size),
        .one = memory + header_size,
        .accumulator_one = memory + header_size + element_size,
    };
    group->load(plan->one, one, group);
    group->load(plan->accumulator_one, one, group);
    if (group->enter)
        group->enter(plan->accumulator_one, group);
    return plan;
}

CT_EXPORT void ct_free(void *plan)
{
    free(plan);
}
