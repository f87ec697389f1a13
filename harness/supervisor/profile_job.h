/* The profile that a test was asked for. It may be recorded on a thread, while the cases run. */
#pragma once

#include "harness/supervisor/order.h"
#include "harness/supervisor/profiling.h"

#include <pthread.h>

struct profile_job {
    const struct profile_order *order;
    struct profiling profiling;
    struct runner device; /* what the real one was when the recording began; it has no worker */
    bool begun;
    bool has_thread;
    pthread_t thread;
};

void profile_job_init(struct profile_job *job, const struct test_order *order);
void profile_job_free(struct profile_job *job);

/* Begins to record, unless that has begun or no profile is wanted. The launch must have been
 * inferred by now, if it is to be. */
void profile_job_begin(struct profile_job *job, const struct runner *device);

/* Returns once no recording is under way. */
void profile_job_wait(struct profile_job *job);

/* Once the cases have their verdicts: fills the result's profile, if one is wanted. */
void profile_job_finish(struct profile_job *job, const struct runner *device,
                        struct result *result);
