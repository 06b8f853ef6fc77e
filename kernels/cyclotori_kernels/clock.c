/* Time calls of entry points without leaving C. */
#include "common.h"
#include <time.h>

typedef struct {
    ct_entry *entry;
    const void *context;
    uint64_t *out;
    const uint64_t *a, *b;
    int n;
} ct_call;

static double now(void)
{
    struct timespec t;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &t);
    return t.tv_sec * 1e9 + t.tv_nsec;
}

/* Nanoseconds of this thread's CPU time for `repeats` passes over the calls; -1 if one fails. */
CT_EXPORT double ct_time(const ct_call *calls, int count, int repeats)
{
    int status = CT_OK;
    double start = now();
    for (int pass = 0; pass < repeats; pass++)
        for (const ct_call *call = calls; call < calls + count; call++)
            status |= call->entry(call->context, call->out, call->a, call->b, call->n);
    return status == CT_OK ? now() - start : -1;
}
