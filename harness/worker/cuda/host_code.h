/* Runs a student's host code, each time in a new process, so that every shape finds its variables
 * as the program began with them. */
#pragma once

#include "harness/worker/cuda/recorder.h"

/* In memory that the new process shares. */
struct host_job {
    char library[48];
    struct shape shape;
    struct gemmgrade_gpu gpu;
    bool has_kernels;
    struct ptx_kernels kernels;
    struct host_recording recording; /* its sites are offsets into the library */
};

struct host_job *host_job_create(struct error *error);

/* Loads the library into this process, and runs its constructors. `kernel_calls` is NULL unless
 * its kernels are to run here. */
bool host_code_load(const char *path, struct gemmgrade_gpu gpu,
                    const struct gemmgrade_kernel_calls *kernel_calls, void **handle, char **base,
                    struct error *error);

/* Fills the job's recording, which has a fault unless the entry point returned. A library that
 * this process has loaded is not loaded again. */
bool host_code_run(struct host_job *job, struct error *error);
