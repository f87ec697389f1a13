/* Where one launch's matrices lie in the memory that the supervisor and a worker share. */
#pragma once

#include "harness/plan/plan.h"

/* Lies before and after each matrix, filled with a NaN: a stray write changes it, and a stray read
 * that reaches the sum spoils the answer. */
#define GUARD_BYTES (64 * KIB)

/* A matrix's place, in bytes from the start of the problem's memory. */
struct region {
    size_t offset, size;
};

struct arena_layout {
    struct region buffers[PLAN_BUFFERS_MOST];
    size_t size;
};

struct arena_layout layout_of(struct shape shape);
