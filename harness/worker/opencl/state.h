/* What the OpenCL back end holds between requests: one device, one program and one plan. */
#pragma once

#include "harness/worker/back_end.h"
#include "harness/worker/opencl/opencl.h"

enum buffer_style {
    BUFFERS_IN_PLACE, /* a CPU works in the arena itself, between its guard zones */
    BUFFERS_UNFILLED, /* so does a profile, whose matrices are never touched and so cost nothing */
    BUFFERS_GUARDED,  /* a GPU gets a copy of each buffer with its guard zones */
    BUFFERS_EXACT,    /* Oclgrind sees a stray access only past a buffer of the exact size */
};

struct device_buffer {
    struct region mirrored; /* the part of the arena that it is a copy of */
    cl_mem whole;
    cl_mem inner;  /* what lies between the guard zones, or NULL if it has none */
    bool is_arena; /* the driver keeps no copy of it, so there is nothing to transfer */
};

struct opencl_state {
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
    enum buffer_style style;
    char *arena;

    cl_program program;

    const struct plan *plan;
    struct device_buffer buffers[PLAN_BUFFERS_MOST];
    cl_kernel kernels[PLAN_STEPS_MOST]; /* one for each step, with its arguments set */
    cl_mem pin;    /* holds large matrices' pages in place for copying, or is NULL */
    cl_mem run_up; /* see struct run_request */
};
