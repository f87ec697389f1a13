/* Runs the real harness, and keeps both its report and its JSON. */
#pragma once

#include "tests/support/support.h"

struct tested {
    struct finished finished;
    const cJSON *result;
    const char *verdict;
};

/* `gemm-harness test` on the CPU, with these further words. */
struct tested harness_test_list(const char *const *words);
#define harness_test(...) harness_test_list((const char *const[]){__VA_ARGS__, NULL})

/* Writes an assignment with these cases, no time spent on repeats, and any more `limits`. */
const char *assignment_with(const char *cases, const char *limits);

/* One case for that, worth a point; `more` is "" or begins with a comma. */
const char *case_with(const char *group, const char *shape, const char *more);

#define assert_verdict(tested, expected)                                           \
    ck_assert_msg(strcmp((tested).verdict, expected) == 0, "%s, not %s:\n%.3000s", \
                  (tested).verdict, expected, (tested).finished.out)
