/* Follows one work-item through a kernel's integer arithmetic, to see where it stores into C and
 * into __local arrays. Floats are unknown, and a loop is left once a pass stores nothing new, so a
 * trace takes well under a millisecond. It is only evidence for guessing a launch. */
#pragma once

#include "harness/infer/tracer.h"

/* The code must outlive the tracer, which the caller frees. NULL for lack of memory. */
struct tracer *tracer_create(const struct code *code, const char *kernel,
                             const struct call_values *arguments, struct shape shape);

/* A tracer's total work is bounded: past that, every trace is lost. */
struct trace tracer_follow(struct tracer *tracer, const struct work_item *item);
