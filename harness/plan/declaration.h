/* How a kernel asks, by the SGEMM_* macros, to be launched for one shape.
 *
 * The device's compiler evaluates the macros: every unit ends with a planning kernel,
 *
 *     __kernel void gemmgrade_plan(__global long *answer, int M, int N, int K)
 *
 * which is run by one work-item, on an answer of zeros. */
#pragma once

#include "harness/plan/values.h"

#include <stdint.h>

#define OWN_NAME_PREFIX "gemmgrade_"
#define PLAN_KERNEL OWN_NAME_PREFIX "plan"
#define SCALARS_MOST 29

/* Where the answer holds each list: its length plus one (so 0 if undeclared), then its values. */
#define PLAN_AT_LOCAL 0
#define PLAN_AT_GLOBAL 4
#define PLAN_AT_PAD 8
#define PLAN_AT_WHOLES 12
#define PLAN_AT_REALS 42
#define PLAN_AT_NAME 72

struct plan_answer {
    int64_t words[256];
};

struct declaration {
    char kernel[KERNEL_NAME_SIZE];
    bool has_local, has_global; /* unless both, inference supplies the rest of the geometry */
    struct geometry geometry;
    bool has_scalars; /* if not, `scalars` is M, N, K */
    struct scalar scalars[SCALARS_MOST];
    size_t scalar_count;
    bool has_pad;
    struct shape pad;
};

/* The planning kernel, for the end of a unit. */
extern const struct unit_frame plan_frame;

/* The answer is untrusted. A mistake in the macros returns false and fills `fault`. */
bool declaration_read(const struct plan_answer *answer, struct shape shape,
                      struct declaration *declaration, struct finding *fault);
