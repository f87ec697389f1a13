/* What reading a CUDA file adds to its result, once the cases have their verdicts. */
#ifndef EXPLAIN_CUDA_REVIEW_H
#define EXPLAIN_CUDA_REVIEW_H

#include "harness/source/source.h"

/* Tells a column-major program how to be called. Fails only for lack of memory. */
bool cuda_outcome_review(const struct source *source, const char *kernel, struct result *result,
                         struct error *error);

#endif
