/* A batch's progress, on standard error: a line for each result, then where the time went. */
#pragma once

#include "harness/model/result.h"

struct batch_progress {
    double started;
    size_t done, total; /* measurements, which grow in number when one is repeated */
    size_t kernels;
    struct time_spent spent;
};

struct batch_progress progress_begin(size_t kernels);

/* Counts a result and prints its line. `remark` may be "". */
void progress_step(struct batch_progress *progress, const char *label, const struct result *result,
                   const char *remark);

void progress_end(const struct batch_progress *progress);
