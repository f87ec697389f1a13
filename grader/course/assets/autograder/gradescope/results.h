/* Gradescope's results.json. Both functions return NULL if memory ran out. */
#pragma once

#include "harness/model/result.h"

/* The score, the student's report and a test for each case. A hidden case shows only its verdict.
 * The result must not be partial or a system error. */
cJSON *results_of_run(const struct assignment *assignment, const struct result *result,
                      const char *kernel_name);

/* For a fault of the machine: a message and no score at all, so that it cannot pass for a zero. */
cJSON *results_of_fault(void);
