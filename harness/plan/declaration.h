/* How a kernel asks to be launched for one shape.
 *
 * The device's compiler evaluates the SGEMM_* macros: every unit ends with a planning kernel,
 *
 *     __kernel void gemmgrade_plan(__global long *answer, int M, int N, int K)
 *
 * which is run by one work-item, on an answer of zeros. */
#ifndef PLAN_DECLARATION_H
#define PLAN_DECLARATION_H

#include "harness/source/unit.h"

#include <stdint.h>

#define PLAN_KERNEL "gemmgrade_plan"
#define KERNEL_NAME_SIZE 128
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

struct geometry {
    int dimensions;
    size_t local[3];  /* 1 in an unused dimension */
    size_t global[3]; /* each a multiple of its local size */
};

struct scalar {
    int64_t whole;
    float real;
};

struct plan {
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

/* Writes a finding's summary, and is false. */
#define fault_say(fault, ...) \
    (text_format((fault)->summary, sizeof(fault)->summary, __VA_ARGS__), error_false())

/* Rounds each global size up to whole work-groups. */
void geometry_round_up(struct geometry *geometry);

/* The answer is untrusted. A mistake in the macros returns false and fills `fault`. */
bool plan_read(const struct plan_answer *answer, struct shape shape, struct plan *plan,
               struct finding *fault);

#endif
