/* Our own kernels, as files for the pool, and their timing. */
#pragma once

#include "grader/measure/pool.h"

/* The kernel that the baseline is measured with on this type of device: the one that the
 * assignment at `assignment_path` names, else the built-in one. NULL on failure. */
GPtrArray *reference_baseline(const struct assignment *assignment, const char *assignment_path,
                              enum device_type type, struct error *error);

/* Runs the timed cases on the first `copies` devices at once, and gives the
 * slowest result, or one that failed. A system error is tried again. Free `result` whatever
 * happens. */
bool reference_time(struct pool *pool, const GPtrArray *files, int copies, struct result *result,
                    struct error *error);
