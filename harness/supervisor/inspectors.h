/* Inspections that run beside the work on the device.
 *
 * An inspector is a thread with a simulator of its own, which takes its jobs in the order given.
 * There is one for shallow shapes and one for deep ones: the two are built differently, so neither
 * has to build twice. A thread touches only its simulator and its jobs. */
#pragma once

#include "harness/supervisor/inspection.h"

#include <pthread.h>

struct inspection_job;

struct inspector {
    struct inspectors *all;
    struct simulator simulator;
    struct inspection_job *first, *last; /* waiting, or running */
    pthread_t thread;
    bool started;
};

struct inspectors {
    struct inspector shallow, deep;
    pthread_mutex_t mutex; /* for the lists, each job's state, and `closing` */
    pthread_cond_t changed;
    bool closing;
};

/* Starts no thread and no worker yet. The arguments are as for simulator_init. */
void inspectors_init(struct inspectors *inspectors, const struct runner *runner);

/* Every job must have been collected. */
void inspectors_free(struct inspectors *inspectors);

/* Has the program for this shape built meanwhile, if a thread can be had. */
void inspectors_warm(struct inspectors *inspectors, struct shape shape);

/* Is called on an inspector's thread, as soon as it has found a fault. */
struct fault_listener {
    void (*hear)(void *context, const struct finding *fault);
    void *context;
};

/* Copies the plan. NULL if the machine lacks memory or threads. The listener may be empty. */
struct inspection_job *inspectors_submit(struct inspectors *inspectors, const struct plan *plan,
                                         struct fault_listener listener, struct error *error);

/* Waits for the job, and says whether it then needs inspectors_use_device. */
bool inspectors_leave_for_device(struct inspectors *inspectors, const struct inspection_job *job);

/* Waits for up to CASES_MOST jobs, and has the device inspect together those that need it. */
void inspectors_use_device(struct inspectors *inspectors, struct inspection_job *const *jobs,
                           size_t count);

/* Waits for the job, and frees it. */
void inspectors_collect(struct inspectors *inspectors, struct inspection_job *job,
                        struct inspected *inspected);
