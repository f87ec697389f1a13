/* What became of one launch, or of a stage before it. Functions that fill an outcome return whether
 * all went well. */
#pragma once

#include "harness/check/verify.h"
#include "harness/model/finding.h"
#include "harness/model/verdict.h"

struct outcome {
    enum verdict verdict;
    struct finding finding; /* its detail lives until the next launch */
    struct problem problem; /* so do its matrices, which are NULL if nothing was launched */
    struct mismatch worst;  /* `units` is NAN unless C was verified */
    double seconds;
};

/* Passed so far, with nothing launched. */
void outcome_init(struct outcome *outcome);

/* Set a failure, and evaluate to false. */
void outcome_set(struct outcome *outcome, enum verdict verdict, enum finding_kind kind,
                 const char *format, ...) PRINTF_LIKE(4);
#define outcome_fail(...) (outcome_set(__VA_ARGS__), error_false())
#define outcome_blame_machine(outcome, error) \
    outcome_fail(outcome, VERDICT_SYSTEM_ERROR, FINDING_CRASH, "%s", (error)->message)

/* These judge what a launch left in the outcome's problem: first the guard zones and the inputs,
 * then C. */
bool outcome_check_memory(struct outcome *outcome);
bool outcome_check_product(struct outcome *outcome, double tolerance);
