/* A small class, and a run folder made of stated results, for tests that need no kernel run. */
#pragma once

#include "grader/score/gradebook.h"
#include "tests/support/support.h"

extern const struct device class_device;

/* An assignment of four tiny cases: "aligned" (30 points), "odd" (20), "secret" (10, hidden, 5x7x3)
 * and "timed" (40, linear from nothing to the baseline). `more` is further keys, each after a
 * comma. */
const char *class_assignment(const char *more);

/* Keys for `more` that state a baseline of 100 GFLOP/s for class_device. */
#define CLASS_BASELINE                                          \
    ", \"baselines\": [{\"device\": \"Test CPU\", \"speeds\": " \
    "[{\"shape\": \"128x128x256\", \"gflops\": 100}]}]"

struct classmate_result {
    const char *id;
    double gflops;        /* give or take 1% */
    const char *failing;  /* a case's name, or NULL */
    enum verdict verdict; /* of that case */
};

void class_result(const struct classmate_result *stated, struct result *result);

/* Makes a run folder of these results, which end with an empty row, and returns its path. Each
 * student hands in "download/ID/kernel.cl" in the scratch folder. */
const char *class_run(const char *assignment, const struct classmate_result *students);
