/* What the stages of a case work on: the state of the whole test, and that of the one case. */
#pragma once

#include "harness/supervisor/inspectors.h"
#include "harness/supervisor/known_failures.h"

#include <stdatomic.h>

/* A case that has run on the device, and whose inspection is still under way. */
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
    struct known_failures known_failures;
    double machine_trusted_until; /* by clock_seconds */
    double best_rate;             /* multiply-adds a second */
    struct result *result;
};

struct case_work {
    struct examination *examination;
    const struct test_case *test_case;
    struct case_result *judged;
    struct launch launch;
    struct outcome outcome;
    enum verdict found; /* by its inspection, once that is done */
    bool is_explained;  /* it fails as an earlier case did, whose cause has been reported */
    struct error error; /* why a stage returned false, which is always the machine's fault */
};

bool finding_add(struct case_work *work, const struct finding *finding);

/* Whether the kernel ran to an end of its own. */
bool kernel_ran(enum verdict verdict);

/* Whether Oclgrind has already placed a stray access in the source. Further guard hits and crashes
 * most likely have that cause, which is reported once. */
bool stray_is_placed(const struct result *result);

/* Explaining takes seconds, so a test's first fault is shown bare, at once. Any thread may call
 * fault_announce, whose context is the examination. */
void fault_announce(void *context, const struct finding *fault);
void outcome_announce(struct case_work *work);
