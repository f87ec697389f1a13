/* The profile that a test was asked for. It may be recorded on a thread, while the cases run. */
#pragma once

#include "harness/supervisor/order.h"
#include "harness/supervisor/profiling.h"

#include <pthread.h>

struct profile_job {
    const struct profile_order *order;
    struct profiling profiling;
    struct runner device; /* what the real one was when the recording began; it has no worker */
    double deadline;      /* on clock_seconds */
    bool cut_trial_short;
    bool begun;
    bool has_thread;
    pthread_t thread;
};

void profile_job_init(struct profile_job *job, const struct test_order *order);
void profile_job_free(struct profile_job *job);

/* Begins to record, unless that has begun or no profile is wanted. If it began before the launch
 * was inferred, it begins again. */
void profile_job_begin(struct profile_job *job, const struct runner *device);

/* For cases that are only a trial for the profile, and so share its time. The recording begins at
 * once, and the device's worker is stopped at the deadline. */
void profile_job_watch_trial(struct profile_job *job, struct runner *device);

/* Whether the trial is out of time. What a case shows from then on is not to be believed. */
bool profile_job_ends_trial(struct profile_job *job);

/* Whether the trial is also to time this case, so that its speed can replace the prediction. */
bool profile_job_measures(const struct profile_job *job, const struct test_case *test_case,
                          const struct device *device);

/* Returns once no recording is under way. */
void profile_job_wait(struct profile_job *job);

/* Once the cases have their verdicts: fills the result's profile, if one is wanted. */
void profile_job_finish(struct profile_job *job, const struct runner *device,
                        struct result *result);
