/* The failures of a test that have been inspected, so that one bug is not inspected again for each
 * case that it breaks. They are all on unaligned shapes, where the kind of a failure cannot change
 * the points. */
#pragma once

#include "harness/check/outcome.h"
#include "harness/model/assignment.h"

/* How a case failed on the device. Cases that agree in all of this have failed in the same way. */
struct symptom {
    enum verdict verdict;
    enum finding_kind kind;
    bool has_nan; /* in C, as a read from a guard zone leaves */
    /* Hidden cases run last, but one may be listed first, and then its verdict is the result's. */
    bool is_hidden;
};

struct known_failure {
    struct symptom symptom;
    enum verdict cause; /* what the inspection found: VERDICT_PASSED if nothing */
    const char *case_name;
};

/* Start one as {0}. */
struct known_failures {
    struct known_failure items[CASES_MOST];
    size_t count;
};

struct symptom symptom_of(const struct outcome *failure, const struct test_case *test_case);

/* Replaces what was known of the same symptom. The name is not copied. */
void known_failures_add(struct known_failures *known, struct known_failure failure);

/* NULL if no failure with this symptom has been inspected. */
const struct known_failure *known_failures_find(const struct known_failures *known,
                                                struct symptom symptom);
