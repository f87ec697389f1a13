/* What a wrong C shows about its cause. A cause is named only if it accounts for the values. */
#pragma once

#include "harness/check/verify.h"
#include "harness/model/finding.h"

struct wrong_product {
    const struct problem *problem;
    struct mismatch worst;
    double limit;
};

/* Sets the finding's kind and summary and returns true, or returns false if nothing is proved.
 * Reduced precision is never proved by one product: see errors_are_slight. */
bool diagnose_cause(const struct wrong_product *wrong, struct finding *cause);

/* For a cause of kind FINDING_TRANSPOSED: whether all three matrices are. */
bool finding_is_column_major(const struct finding *cause);

/* Whether most cells are further off than FP32 leaves them, and none further than 8 bits would. */
bool errors_are_slight(const struct wrong_product *wrong);

/* How many cells of C still hold what they held before the launch, and the box round them. */
struct unwritten {
    size_t count;
    int first_row, last_row, first_column, last_column;
};
struct unwritten unwritten_find(const struct problem *problem);
