/* Several sweeps in one pass over a large matrix, on several cores.
 *
 * Checking a class is limited by the speed of memory. So a pass takes a few rows at a time, and
 * does all its sweeps while those are in the cache. It does not read A or B at all, since drawing
 * them again is quicker. */
#pragma once

#include "harness/check/problem.h"
#include "harness/check/sweep.h"

#define PASS_SWEEPS_MOST 8

struct pass {
    enum matrix matrix;
    struct sweep sweeps[PASS_SWEEPS_MOST];
    size_t sweep_count;
};

/* Sets each sweep's `out`. Fails only for lack of memory. */
bool pass_make(const struct problem *problem, const struct pass *pass, struct error *error);
