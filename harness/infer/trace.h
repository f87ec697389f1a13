/* Follows one work-item through a kernel's integer arithmetic, to see where it stores into C and
 * into __local arrays. Floats are unknown, and a loop is left once a pass stores nothing new, so a
 * trace takes well under a millisecond. It is only evidence for guessing a launch. */
#ifndef INFER_TRACE_H
#define INFER_TRACE_H

#include "harness/plan/signature.h"
#include "harness/source/code.h"

struct work_item {
    int local_size[3], group_count[3];
    int local[3], group[3];
};

struct trace {
    int stored;           /* how many cells of C */
    int lowest, highest;  /* their indices, if there are any */
    bool lost;            /* it may have stored to others too */
    bool leaves_local;    /* it went outside a __local array */
    bool uses_local;      /* it has such arrays */
    double local_reached; /* how far into them it stored, from 0 to 1, on average */
};

struct tracer;

/* `plan` is for `shape`. Everything given must outlive the tracer. NULL for lack of memory. */
struct tracer *tracer_create(const struct code *code, const struct plan *plan,
                             const struct signature *signature, struct shape shape,
                             struct error *error);
void tracer_free(struct tracer *tracer);

/* A tracer's total work is bounded: past that, every trace is lost. */
struct trace tracer_follow(struct tracer *tracer, const struct work_item *item);

/* Whether the kernel, or a function that it calls, asks for this of a dimension. `functions` are
 * space-separated, such as "get_local_id get_global_id". */
bool tracer_asks(const struct tracer *tracer, const char *functions, int dimension);

#endif
