/* The failures of a test that have been inspected, so that one bug is not inspected again for each
 * case that it breaks. */
#pragma once

#include "harness/check/outcome.h"
#include "harness/model/assignment.h"

/* What the device showed. */
enum symptom {
    SYMPTOM_STRAY,        /* damage to memory, or a NaN in C, as a read from a guard zone leaves */
    SYMPTOM_WRONG_NUMBER, /* which can have any cause */
    SYMPTOM_COUNT,
};

/* The latest failure with one symptom to have been inspected. */
struct known_failure {
    enum symptom symptom;
    const char *case_name; /* NULL if there has been none */
    enum verdict cause;    /* VERDICT_PASSED if the inspection found nothing */
};

/* Start one as {0}. Hidden cases run last, but one may be listed first, and its verdict is then the
 * result's. So they learn nothing from the visible ones. */
struct known_failures {
    struct known_failure visible[SYMPTOM_COUNT], hidden[SYMPTOM_COUNT];
};

/* The record for failures like this outcome, to read and to fill. NULL if the case must be judged
 * by itself. */
struct known_failure *known_failure_like(struct known_failures *known,
                                         const struct test_case *test_case,
                                         const struct outcome *outcome);

/* Each is false for NULL. A stray access is taken to be the cause of all the later signs of one. */
bool failure_was_traced_to_stray(const struct known_failure *failure);
bool failure_had_no_cause(const struct known_failure *failure);
