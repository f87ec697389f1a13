/* One case from launch to verdict: the device, the inspection, the stopwatch, and the findings. */
#pragma once

#include "harness/supervisor/simulator.h"

/* What is carried from one case to the next. */
struct examination {
    struct runner device;
    struct simulator simulator;
    const char *why_not_inspected; /* NULL while the simulator is to be used */
    bool explain;                  /* whether failures are worth extra launches */
    bool pattern_sought;
    double best_rate; /* multiply-adds a second */
    struct result *result;
};

/* Fills `judged`, and adds findings to the result. */
void case_run(struct examination *examination, const struct test_case *test_case,
              struct case_result *judged);
