/* A group whose arithmetic is generated from formulas.
 *
 * The generator defines CT_DEGREE, the number CT_FACTOR_SIZE of fp's in a factor, and the routines
 *     square(r, a)   conjugate_k(r, a) for 0 < k < CT_DEGREE, listed by CT_CONJUGATES
 *     prepare(factor, a)   multiply(r, a, factor)
 * and, with CT_SCALED, enter(r, a) and leave(r, a). */
#include "groups/group.h"

#define CT_ELEMENT_SIZE (CT_DEGREE / CT_LANES)

typedef struct {
    ct_group group;
    ct_field field;
} generated_group;

CT_INLINE const ct_field *field_of(const ct_group *group)
{
    return &((const generated_group *) group)->field;
}

static void group_load(void *r, const uint64_t *a, const ct_group *group)
{
    fp_load(r, a, CT_ELEMENT_SIZE, field_of(group));
}

static void group_store(uint64_t *r, const void *a, const ct_group *group)
{
    fp_store(r, a, CT_ELEMENT_SIZE, field_of(group));
}

#ifdef CT_SCALED
static void group_enter(void *a, const ct_group *group)
{
    enter(a, a, field_of(group));
}

static void group_leave(void *a, const ct_group *group)
{
    leave(a, a, field_of(group));
}
#endif

static void group_square(void *a, const ct_group *group)
{
    square(a, a, field_of(group));
}

static void group_prepare(void *factor, const void *a, int k, const ct_group *group)
{
    static int (*const conjugates[])(fp *, const fp *, const ct_field *) = {CT_CONJUGATES};
    fp conjugate[CT_ELEMENT_SIZE];
    if (k > 0) {
        conjugates[k - 1](conjugate, a, field_of(group));
        a = conjugate;
    }
    prepare(factor, a, field_of(group));
}

static void group_multiply(void *a, const void *factor, const ct_group *group)
{
    multiply(a, a, factor, field_of(group));
}

CT_EXPORT void *ct_new(const uint64_t *parameters)
{
    generated_group *self = ct_allocate(sizeof *self);
    if (!self)
        return NULL;
    ct_field_init(&self->field, parameters);
    self->group = CT_GROUP(CT_DEGREE, CT_DEGREE * self->field.modulus.words,
                           sizeof(fp[CT_ELEMENT_SIZE]), sizeof(fp[CT_FACTOR_SIZE]));
#ifdef CT_SCALED
    self->group.enter = group_enter;
    self->group.leave = group_leave;
#endif
    return self;
}

CT_EXPORT void ct_free(void *self)
{
    free(self);
}
