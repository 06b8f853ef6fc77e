/* The entry points that the kernels of number systems share. The including file defines the types
 * `context`, `element` and `workspace`, and
 *     void multiply(const context *, workspace *, element *r, const element *a, const element *b);
 *     void add(const context *, workspace *, element *r, const element *a, const element *b,
 *              int sign);
 * in which r may equal a or b. The parameters of ct_new are the bytes of a context. */
#include "common.h"

enum { WINDOW = 4, TABLE_SIZE = 1 << (WINDOW - 1) };

typedef struct {
    workspace work;
    element x, y, table[];
} frame;

CT_EXPORT void *ct_new(const uint64_t *parameters)
{
    void *memory = ct_allocate(sizeof(context));
    return memory ? memcpy(memory, parameters, sizeof(context)) : NULL;
}

CT_EXPORT void ct_free(void *memory)
{
    free(memory);
}

/* An aligned frame that holds the elements x and y; free *block after use. */
static frame *open_frame(void **block, const void *x, const void *y, int table_size)
{
    char *start;
    *block = ct_scratch(sizeof(frame) + table_size * sizeof(element), &start);
    frame *f = (frame *) start;
    if (f) {
        memcpy(&f->x, x, sizeof(element));
        memcpy(&f->y, y, sizeof(element));
    }
    return f;
}

static int close_frame(void *block, const frame *f, uint64_t *out)
{
    memcpy(out, &f->x, sizeof(element));
    free(block);
    return CT_OK;
}

/* out = a b^n, one product at a time. */
CT_ENTRY(ct_multiply, context, self)
{
    void *block;
    frame *f = open_frame(&block, a, b, 0);
    if (!f)
        return CT_NO_MEMORY;
    for (int i = 0; i < n; i++)
        multiply(self, &f->work, &f->x, &f->x, &f->y);
    return close_frame(block, f, out);
}

/* out = a + n b, where n is 1 or -1. */
CT_ENTRY(ct_add, context, self)
{
    void *block;
    frame *f = open_frame(&block, a, b, 0);
    if (!f)
        return CT_NO_MEMORY;
    add(self, &f->work, &f->x, &f->x, &f->y, n);
    return close_frame(block, f, out);
}

/* out = x^(2^n) y^b by sliding windows, where a holds x and y, and b has at most n bits. A long
 * exponent is taken in several calls. */
CT_ENTRY(ct_power, context, self)
{
    void *block;
    frame *f = open_frame(&block, a, (const char *) a + sizeof(element), TABLE_SIZE);
    if (!f)
        return CT_NO_MEMORY;
    const int words = (n + 63) / 64;
    f->table[0] = f->y;
    multiply(self, &f->work, &f->y, &f->y, &f->y);
    for (int i = 1; i < TABLE_SIZE; i++)
        multiply(self, &f->work, &f->table[i], &f->table[i - 1], &f->y);

    while (n > 0) {
        int width = ct_bits(b, words, n - 1) & 1 ? (n < WINDOW ? n : WINDOW) : 1;
        while (width > 1 && !(ct_bits(b, words, n - width) & 1))
            width--;
        n -= width;
        for (int i = 0; i < width; i++)
            multiply(self, &f->work, &f->x, &f->x, &f->x);
        const int digit = ct_bits(b, words, n) & ((1 << width) - 1);
        if (digit)
            multiply(self, &f->work, &f->x, &f->x, &f->table[digit / 2]);
    }
    return close_frame(block, f, out);
}
