/* Compiles a unit of CUDA, with worker/cuda/runtime, into files in the current folder.
 *
 * Their names come from the text, so a worker that replaces a dead one finds them made. */
#pragma once

#include "harness/worker/cuda/fault.h"
#include "harness/worker/cuda/runtime/bridge.h"

/* Holds the library. Beside a GPU it is the only folder that host code can write, so nothing that
 * the worker or a compiler loads may lie in it. */
#define HOST_FOLDER "host"

enum cuda_target {
    TARGET_CPU,         /* by g++, to run fast */
    TARGET_CPU_WATCHED, /* by g++, with a hook at every access */
    TARGET_GPU,         /* by nvcc */
};

struct cuda_build {
    enum cuda_target target;
    const char *nvcc; /* its path, for TARGET_GPU; with NULL, the files must be made already */
    struct gemmgrade_gpu gpu; /* likewise */
};

struct cuda_products {
    char library[48]; /* the host code and, for a CPU, the kernels */
    char cubin[48];   /* for a GPU: the kernels */
    char ptx[48];     /* for a GPU: their names and parameters */
};

/* Appends the compiler's log whether or not the build succeeds. It may fail with a fault. */
bool toolchain_build(const struct cuda_build *build, const char *text,
                     struct cuda_products *products, struct buffer *log, struct cuda_fault *fault,
                     struct error *error);
