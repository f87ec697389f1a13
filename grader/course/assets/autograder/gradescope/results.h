/* Gradescope's results.json. Both functions return NULL if memory ran out. */
#pragma once

#include "harness/model/result.h"

/* The score, the student's report and a test for each case. A hidden case shows only its verdict.
 * The result must not be partial or a system error. */
cJSON *results_of_run(const struct assignment *assignment, const struct result *result,
                      const char *kernel_name);

/* For a fault of the machine. Gradescope rejects a file with no score, so the score is 0, and the
 * message and the only test say that this is no grade. */
cJSON *results_of_fault(void);

/* The same for CUDA that a CPU cannot run. */
cJSON *results_left_for_gpu(void);
