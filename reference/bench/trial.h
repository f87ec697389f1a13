/* Runs a kernel through gemm-harness, so that it is checked and timed as a student's would be. */
#pragma once

#include "harness/model/result.h"
#include "reference/bench/setup.h"

/* With no `shapes`, runs the whole assignment, and only then inspects. A faulty kernel is no error,
 * only a verdict. Free the result whether or not this succeeds. */
bool trial_run(const struct setup *setup, const char *kernel, const struct shapes *shapes,
               struct result *result, struct error *error);
