/* Elements of F_p in a number system. Besides the macros of vectors.h it needs TERMS: an operand
 * of a product may be a sum of this many reduced vectors. */
#include "amns/vectors.h"

typedef struct {
    amns_vector vector; /* its value is the element times phi */
    int64_t terms;      /* it is a sum of this many reduced vectors, from 1 to TERMS */
} amns_element;

/* r = a b. It may equal a or b. */
CT_INLINE void amns_multiply(const amns_system *system, amns_element *r, const amns_element *a,
                             const amns_element *b)
{
    amns_product(system, &r->vector, &a->vector, &b->vector);
    r->terms = 1;
}

/* r = a + sign b, where sign is 1 or -1. It may equal a or b. Sums of any length stay right. */
CT_INLINE void amns_add(const amns_system *system, amns_element *r, const amns_element *a,
                        const amns_element *b, int sign)
{
    if (a->terms > TERMS - b->terms) {
        amns_reduced_sum(system, &r->vector, &a->vector, &b->vector, sign);
        r->terms = 1;
        return;
    }
    for (int i = 0; i < DEGREE; i++)
        r->vector.c[i] = a->vector.c[i] + sign * b->vector.c[i];
    r->terms = a->terms + b->terms;
}
