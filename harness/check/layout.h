/* Where a plan's buffers lie in the memory that the supervisor and a worker share. */
#pragma once

#include "harness/plan/plan.h"

/* Lies before and after each buffer, filled with a NaN: a stray write changes it, and a stray read
 * that reaches the sum spoils the answer. */
#define GUARD_BYTES (64 * KIB)

/* A buffer's place, in bytes from the start of the problem's memory. */
struct region {
    size_t offset, size;
};

struct arena_layout {
    struct region buffers[PLAN_BUFFERS_MOST];
    size_t size;
};

/* The matrices come first, so they lie alike in both. */
struct arena_layout layout_of(struct shape shape);
struct arena_layout layout_of_plan(const struct plan *plan);
