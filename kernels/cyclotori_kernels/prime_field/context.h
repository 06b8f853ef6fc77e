/* ct_new and ct_free for a kernel whose context is just the field. */
#include "common.h"

CT_EXPORT void *ct_new(const uint64_t *parameters)
{
    ct_field *field = ct_allocate(sizeof *field);
    if (field)
        ct_field_init(field, parameters);
    return field;
}

CT_EXPORT void ct_free(void *field)
{
    free(field);
}
