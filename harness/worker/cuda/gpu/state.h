/* What the CUDA back end for a GPU holds between requests. */
#pragma once

#include "harness/base/file.h"
#include "harness/worker/cuda/gpu/driver.h"
#include "harness/worker/cuda/gpu/host_process.h"
#include "harness/worker/cuda/program.h"

struct gpu_state {
    struct driver driver;
    struct host_process host;
    struct cuda_program program;
    char nvcc[PATH_SIZE];
    struct buffer ptx;
    struct ptx_kernels kernels;         /* a step's handle is a place in this list */
    int shared_bytes[PTX_KERNELS_MOST]; /* that each declares */
    void *module;
    void *events[2];

    char *arena;
    size_t margin; /* copied on each side of a buffer: its guard zones, or none under a sanitizer */
    const struct plan *plan;
    struct arena_layout layout;
    bool is_pinned;
    uint64_t addresses[PLAN_BUFFERS_MOST];   /* of each buffer's first byte */
    uint64_t allocations[PLAN_BUFFERS_MOST]; /* of its margin; 0 for none, or for a variable */
    void *functions[PLAN_STEPS_MOST];
    uint64_t run_up;
};
