/* What a host function writes down.
 *
 * SGEMM_HOST { ... } is ordinary OpenCL C. The text that we put before it makes it the body of
 *
 *     __kernel void gemmgrade_host(__global struct host_record *record, int M, int N, int K)
 *
 * which one work-item runs, on a record of zeros. Each SGEMM_ call adds to the record, so nothing
 * is parsed. The structs below are declared again in that text, and must be laid out alike. */
#pragma once

#include "harness/plan/declaration.h"

#define HOST_KERNEL OWN_NAME_PREFIX "host"
#define SCRATCH_MOST (PLAN_BUFFERS_MOST - MATRIX_COUNT)

struct recorded_value {
    int64_t whole; /* a number, a buffer's place in the table plus one, or local memory's bytes */
    float real;
    int32_t kind; /* an argument_kind */
};

/* A copy's values are its target, its source and its floats; a fill's are its target, its value and
 * its floats. */
struct recorded_step {
    int64_t kind, line, value_count;
    int64_t global[4], local[4]; /* as for sizes_read */
    struct recorded_value values[PARAMETERS_MOST];
    char kernel[KERNEL_NAME_SIZE];
};

struct recorded_scratch {
    int64_t floats, line;
};

/* A count may be more than was stored. */
struct host_record {
    int64_t step_count, scratch_count;
    struct recorded_scratch scratch[SCRATCH_MOST];
    struct recorded_step steps[PLAN_STEPS_MOST];
};

/* What must stand round this source: the planning kernel, and the SGEMM_ calls if it has a host
 * function. */
struct unit_frame frame_for(const struct source *source);
