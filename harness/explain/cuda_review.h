/* What reading a CUDA file adds to its result, once the cases have their verdicts. */
#pragma once

#include "harness/source/source.h"

/* Tells a column-major program how to be called. Fails only for lack of memory. */
bool cuda_outcome_review(const struct source *source, const char *kernel, struct result *result,
                         struct error *error);
