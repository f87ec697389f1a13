/* One case from launch to verdict: the device, the inspection, the stopwatch, and the findings. */
#ifndef SUPERVISOR_CASE_RUN_H
#define SUPERVISOR_CASE_RUN_H

#include "harness/supervisor/inspectors.h"

#include <stdatomic.h>

/* A case that passed on the device, and whose inspection is still under way. */
struct open_case {
    const struct test_case *test_case;
    struct case_result *judged;
    struct inspection_job *job;
};

/* What is carried from one case to the next. */
struct examination {
    struct runner device;
    struct inspectors inspectors;
    bool overlaps;      /* the next case need not wait for an inspection */
    bool times_roughly; /* see timing_estimate */
    struct open_case open_cases[CASES_MOST];
    size_t open_count;
    void (*announce_fault)(const struct finding *fault); /* may be NULL */
    atomic_bool fault_announced;
    const char *why_not_inspected; /* NULL while the inspectors are to be used */
    bool explain;                  /* whether failures are worth extra launches */
    bool pattern_sought;
    double machine_trusted_until; /* by clock_seconds */
    double best_rate;             /* multiply-adds a second */
    struct result *result;
};

/* Fills `judged`, and adds findings to the result. The case may be left open, as passed so far. */
void case_run(struct examination *examination, const struct test_case *test_case,
              struct case_result *judged);

/* Waits for the inspection of each open case, and gives the case its verdict. */
void open_cases_close(struct examination *examination);

/* Names the case in the result's findings from `first` on. */
void findings_assign(struct result *result, size_t first, const struct case_result *judged);

#endif
