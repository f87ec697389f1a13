/* How a student's compiled CUDA file calls the harness.
 *
 * The other files in this folder are C++. They are built into the harness as text, and compiled
 * with each submission into a shared library. This header is read on both sides.
 *
 * A `site` is an address in the library's code, from which the student's line can be found. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Holds the bridge's address, so that a constructor in the library can already use it. */
#define GEMMGRADE_BRIDGE_VARIABLE "GEMMGRADE_BRIDGE"

/* On a CPU each __shared__ variable is thread-local and starts a slot of its own, so an address
 * tells which variable an access has overrun. */
#define GEMMGRADE_SHARED_SLOT 65536
#define GEMMGRADE_DYNAMIC_SHARED_MOST (228 * 1024)

/* The one GPU that host code is told about. */
struct gemmgrade_gpu {
    int multiprocessors;
    int major, minor;
    int shared_bytes_on_request; /* what cudaFuncSetAttribute can raise a block's limit to */
};

/* `rows` runs of `width` bytes. A fill has no `from`. */
struct gemmgrade_transfer {
    void *to;
    size_t to_pitch;
    const void *from;
    size_t from_pitch;
    size_t width, rows;
};

struct gemmgrade_launch {
    unsigned grid[3], block[3];
    size_t shared_bytes;
    const void *kernel; /* NULL if only the arguments tell which instance of a template it is */
    const char *name;
    /* From nvcc: where each argument lies. */
    void **arguments;
    /* From g++: `run` calls the kernel with the arguments in `closure`. */
    void (*run)(const void *closure);
    const void *closure;
    size_t closure_size;
};

/* Why host code or a kernel cannot go on. */
enum gemmgrade_stop {
    GEMMGRADE_STOP_EXIT,
    GEMMGRADE_STOP_ASSERTION,
    GEMMGRADE_STOP_LIBRARY,
    GEMMGRADE_STOP_UNRECORDABLE,
    GEMMGRADE_STOP_UNDEFINED,
    GEMMGRADE_STOP_NEEDS_GPU,
    GEMMGRADE_STOP_MISALIGNED,
    GEMMGRADE_STOP_LAUNCH_BOUNDS,
};

enum gemmgrade_access {
    GEMMGRADE_READ,
    GEMMGRADE_WRITE,
    GEMMGRADE_ATOMIC,
    GEMMGRADE_COMPARE_AND_SWAP,
    GEMMGRADE_ASYNC_WRITE,
};

struct gemmgrade_host_calls {
    void *(*allocate)(size_t bytes, const void *site);
    /* The buffer that stands for a __constant__ or __device__ variable. Only nvcc gives a name. */
    void *(*variable)(const void *on_host, const char *name, size_t bytes, const void *site);
    /* These four return false if the memory is the host's own, and so the caller's to deal with. */
    bool (*release)(void *memory);
    bool (*copy)(const struct gemmgrade_transfer *transfer, const void *site);
    bool (*fill)(const struct gemmgrade_transfer *transfer, int byte, const void *site);
    bool (*owns)(const void *memory);
    /* Host memory that may yet be used to stage a matrix. NULL leaves it to malloc. */
    void *(*allocate_on_host)(size_t bytes);
    /* Returns false for a launch of no blocks, which CUDA refuses and a program may not mind. */
    bool (*launch)(const struct gemmgrade_launch *launch, const void *site);
    void (*allow_shared)(const void *kernel, int bytes);
    void (*stop)(enum gemmgrade_stop why, const char *what, const void *site);
};

/* What a warp's lane gets from meeting the others. */
struct gemmgrade_meeting {
    uint64_t value;  /* that of the lane which it asked for */
    unsigned ballot; /* the lanes whose value is not zero */
    unsigned lanes;
};

struct gemmgrade_kernel_calls {
    void (*access)(const void *address, size_t size, enum gemmgrade_access kind, const void *site);
    /* Returns how many threads gave a true predicate. */
    int (*barrier)(bool predicate, const void *site);
    /* A mask of 0 stands for whichever lanes come to this site. */
    struct gemmgrade_meeting (*meet)(unsigned mask, uint64_t value, int source, const void *site);
    void (*sync_warp)(unsigned mask, const void *site);
    /* An access lies outside the variable that it names. */
    void (*overrun)(const void *address, const void *site);
    void (*fence)(void);
    void (*commit_copies)(void);
    void (*await_copies)(unsigned batches_left);
    void (*stop)(enum gemmgrade_stop why, const char *what, const void *site);
};

/* The running thread, as the library's threadIdx and its kin show it. */
struct gemmgrade_place {
    unsigned thread[3], block[3], block_size[3], grid_size[3];
    bool running, watched;
};

struct gemmgrade_bridge {
    struct gemmgrade_gpu gpu;
    struct gemmgrade_host_calls host;
    struct gemmgrade_kernel_calls kernel;
};

/* Calls that succeed and do nothing, since steps run one after another on one device. */
#define GEMMGRADE_IGNORED_CALLS(X)   \
    X(cudaDeviceSynchronize);        \
    X(cudaThreadSynchronize);        \
    X(cudaDeviceReset);              \
    X(cudaThreadExit);               \
    X(cudaSetDeviceFlags);           \
    X(cudaDeviceSetCacheConfig);     \
    X(cudaDeviceSetSharedMemConfig); \
    X(cudaDeviceSetLimit);           \
    X(cudaDeviceEnablePeerAccess);   \
    X(cudaFuncSetCacheConfig);       \
    X(cudaFuncSetSharedMemConfig);   \
    X(cudaStreamDestroy);            \
    X(cudaStreamSynchronize);        \
    X(cudaStreamQuery);              \
    X(cudaStreamWaitEvent);          \
    X(cudaStreamAttachMemAsync);     \
    X(cudaEventRecord);              \
    X(cudaEventRecordWithFlags);     \
    X(cudaEventSynchronize);         \
    X(cudaEventQuery);               \
    X(cudaEventDestroy);             \
    X(cudaHostRegister);             \
    X(cudaHostUnregister);           \
    X(cudaMemPrefetchAsync);         \
    X(cudaMemAdvise);                \
    X(cudaProfilerStart);            \
    X(cudaProfilerStop)
