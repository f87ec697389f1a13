/* Which array an address is in, or has strayed from. */
#pragma once

#include "harness/plan/plan.h"
#include "harness/worker/cuda/cpu/library.h"

struct global_buffer {
    char *start;
    size_t size;
    const char *name;
};

struct memory_map {
    const struct cpu_library *library;
    size_t dynamic_bytes; /* of the launch */
    struct global_buffer buffers[PLAN_BUFFERS_MOST];
    size_t buffer_count;
};

enum cuda_space {
    MEMORY_GLOBAL,
    MEMORY_SHARED,
    MEMORY_OF_LIBRARY, /* constants, and small variables that no step names: not watched */
};

struct location {
    enum cuda_space space;
    size_t array; /* a buffer's place in the plan, or a shared variable's first slot */
    const char *name;
    ptrdiff_t offset; /* from the array's start; it may lie outside */
    size_t size;      /* the array's */
};

/* Adds the file's large variables after the plan's buffers, as kernels may use them for scratch. */
void memory_map_add_variables(struct memory_map *map);

bool memory_is_of_library(const struct memory_map *map, const char *address);

struct location memory_locate(const struct memory_map *map, const char *address);

static inline bool location_holds(const struct location *location, size_t size)
{
    return location->offset >= 0 && (size_t)location->offset + size <= location->size;
}
