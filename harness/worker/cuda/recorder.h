/* Writes down the calls of a student's host code, as steps on the buffers of allocations.h.
 *
 * The calls carry no context, so a process has one recorder, and makes one recording. */
#pragma once

#include "harness/worker/cuda/fault.h"
#include "harness/worker/cuda/ptx.h"
#include "harness/worker/cuda/runtime/bridge.h"

struct host_recording {
    struct cuda_record record;
    struct cuda_fault fault;
    bool finished; /* the entry point returned */
};

/* `base` is where the library was loaded, and `kernels` is NULL unless nvcc built it. Gives the
 * addresses of A, B and C. A call that cannot be recorded ends the process. */
void recorder_begin(struct host_recording *recording, struct shape shape, const char *base,
                    const struct ptx_kernels *kernels, float *matrices[MATRIX_COUNT]);
void recorder_finish(void);

/* For a handler of signals: host code died at `site`, touching `address`. */
_Noreturn void recorder_crash(int signal_number, const void *address, const void *site);

extern const struct gemmgrade_host_calls recorder_calls;
