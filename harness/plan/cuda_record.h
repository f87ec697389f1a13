/* What a student's CUDA host code asked for at one shape. The host code can write all of it, so
 * only cuda_plan_read may read it in the supervisor. */
#pragma once

#include "harness/plan/plan.h"

/* A launch's arguments are packed as the kernel takes them, and cut into words. One of the plan's
 * arguments is left for dynamic shared memory. */
#define PACKED_WORDS_MOST (PARAMETERS_MOST - 1)
#define PACKED_BYTES_MOST (PACKED_WORDS_MOST * sizeof(int64_t))
#define NO_BUFFER UINT8_MAX

/* What a block may have without asking cudaFuncSetAttribute for more, on every NVIDIA GPU. */
#define SHARED_BYTES_USUAL (48 * KIB)

struct cuda_place {
    uint32_t buffer;
    int64_t offset;
    uint64_t pitch;
};

struct cuda_launch {
    char name[64];
    uint64_t handle, function; /* by which the back end knows the kernel */
    uint32_t grid[3], block[3];
    uint64_t static_bytes, dynamic_bytes; /* of shared memory */
    uint64_t dynamic_bytes_allowed;       /* by cudaFuncSetAttribute; 0 if it was not called */
    uint32_t packed_bytes;
    uint8_t buffers[PACKED_WORDS_MOST]; /* the buffer that each word points into, or NO_BUFFER */
    int64_t words[PACKED_WORDS_MOST];   /* the word itself, or its offset in that buffer */
};

/* A site is an offset into the host code, until the worker has replaced it with the unit's line. */
struct cuda_step {
    uint32_t kind; /* enum step_kind */
    uint64_t site;
    struct cuda_launch launch;
    struct cuda_place to, from; /* a copy or a fill covers `rows` runs of `width` bytes */
    uint64_t width, rows;
    uint32_t pattern;
};

struct cuda_record {
    uint32_t buffer_count;
    struct {
        uint64_t bytes, site;
        uint64_t variable; /* as in struct plan_buffer */
    } buffers[PLAN_BUFFERS_MOST];
    uint32_t step_count; /* it goes on counting past those that are kept */
    struct cuda_step steps[PLAN_STEPS_MOST];
};
