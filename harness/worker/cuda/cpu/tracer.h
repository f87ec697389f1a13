/* Writes the profile's record of a launch: what the first and the last warp of its first block do.
 *
 * A thread's accesses are kept for its first few barriers, and afterwards only at sites that are
 * new. Each stands for its share of all that its site made. g++'s hooks show neither arithmetic nor
 * loops, so the record has none. */
#pragma once

#include "harness/worker/cuda/cpu/memory_map.h"
#include "harness/worker/cuda/cpu/threads.h"

struct trace_order {
    const char *library_path;
    size_t shared_bytes; /* of a block */
    const char *record_path;
};

/* Writes no record if a fault stops the kernel. */
bool tracer_run(struct cpu_launch *launch, const struct memory_map *map, struct trace_order order,
                struct cuda_fault *fault, struct error *error);
