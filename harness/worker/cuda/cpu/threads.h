/* Runs a launch on one core. A block's threads are coroutines: each runs until it must wait for
 * others, a warp at a time, and blocks run one after another.
 *
 * A kernel's calls carry no context, so a process runs one launch at a time. */
#pragma once

#include "harness/plan/cuda_record.h"
#include "harness/worker/cuda/fault.h"
#include "harness/worker/cuda/runtime/bridge.h"

#define BLOCK_THREADS_MOST 1024
#define WARP_THREADS 32
#define BLOCK_WARPS_MOST (BLOCK_THREADS_MOST / WARP_THREADS)

enum thread_event {
    THREAD_PAUSES, /* or ends, and then `value` is 1 */
    THREAD_FENCES,
    THREAD_COMMITS_COPIES,
    THREAD_AWAITS_COPIES, /* all but the newest `value` batches */
    WARP_SYNCS,           /* the lanes in `value`, of this thread's warp */
    BLOCK_SYNCS,
    BLOCK_BEGINS,
};

/* Sees what a launch does. A thread is known by its rank in its block. */
struct observer {
    void (*access)(void *context, unsigned thread, const char *address, size_t size,
                   enum gemmgrade_access kind, const void *site);
    void (*event)(void *context, unsigned thread, enum thread_event event, unsigned value);
    void *context;
    unsigned warps; /* a bit for each warp whose accesses it sees */
};

enum block_choice {
    BLOCKS_ALL,
    BLOCKS_FIRST_AND_LAST,
    BLOCKS_FIRST
};

struct cpu_launch {
    struct gemmgrade_place *place; /* the library's */
    unsigned grid[3], block[3];
    void (*run)(const void *closure);
    unsigned char closure[PACKED_BYTES_MOST];
    enum block_choice blocks;
    const struct observer *observer; /* NULL if nobody watches */
};

/* A kernel that is stopped by a fault is no error. */
bool threads_run(const struct cpu_launch *launch, struct cuda_fault *fault, struct error *error);

/* For an observer: ends the launch here. */
_Noreturn void threads_abandon(void);

/* Whether this is a thread's own memory: its stack, or its arguments. */
bool threads_own(const char *address);

extern const struct gemmgrade_kernel_calls threads_calls;
