/* What powers.c needs to know of a multiplicative group inside F_{p^N}.
 * A group kernel's context starts with this table.
 *
 * An element has four forms:
 *   stored       N stored residues, its coordinates in the kernel's basis; unique
 *   working      whatever the kernel computes with
 *   accumulator  a working element times a constant that makes squaring cheaper
 *   factor       a conjugate of a working element, laid out to be multiplied by
 * The last three are plain bytes, aligned to CT_ALIGNMENT. */
#include "common.h"

typedef struct ct_group ct_group;

struct ct_group {
    size_t element_size, factor_size;
    int degree; /* N */
    int stored_words;
    bool costly_prepare; /* whether prepare takes about as long as multiply */

    void (*load)(void *r, const uint64_t *a, const ct_group *group);
    void (*store)(uint64_t *r, const void *a, const ct_group *group);

    /* From the working form to the accumulator and back, in place; NULL if they are one form. */
    void (*enter)(void *a, const ct_group *group);
    void (*leave)(void *a, const ct_group *group);

    /* Square an accumulator in place. It must lie in the group. */
    void (*square)(void *a, const ct_group *group);

    /* The factor for a^(p^k), 0 <= k < N. Here and in multiply, any field element will do. */
    void (*prepare)(void *factor, const void *a, int k, const ct_group *group);

    /* Multiply a working element or an accumulator by a factor, in place. */
    void (*multiply)(void *a, const void *factor, const ct_group *group);

    /* The same by the factor's p^k-th power. NULL unless that costs no more than multiply; then one
     * factor serves all conjugates. */
    void (*multiply_conjugate)(void *a, const void *factor, int k, const ct_group *group);
};

/* The table of a kernel whose functions are named group_load and so on, less the optional ones. */
#define CT_GROUP(degree_, stored_words_, element_size_, factor_size_)                          \
    ((ct_group) {                                                                              \
        .element_size = (element_size_),                                                       \
        .factor_size = (factor_size_),                                                         \
        .degree = (degree_),                                                                   \
        .stored_words = (stored_words_),                                                       \
        .load = group_load,                                                                    \
        .store = group_store,                                                                  \
        .square = group_square,                                                                \
        .prepare = group_prepare,                                                              \
        .multiply = group_multiply,                                                            \
    })
