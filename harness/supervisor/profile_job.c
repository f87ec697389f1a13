#include "harness/supervisor/profile_job.h"

#include "harness/base/process.h"
#include "harness/model/course_gpu.h"
#include "harness/profile/fit.h"
#include "harness/profile/listing.h"

#include <stdlib.h>

void profile_job_init(struct profile_job *job, const struct test_order *order)
{
    *job = (struct profile_job){.order = &order->profile};
    profiling_init(&job->profiling, order->assignment);
}

void profile_job_free(struct profile_job *job)
{
    profile_job_wait(job);
    profiling_free(&job->profiling);
}

static void *job_record(void *argument)
{
    struct profile_job *job = argument;
    profiling_record(&job->profiling, &job->device, job->deadline);
    return NULL;
}

void profile_job_begin(struct profile_job *job, const struct runner *device)
{
    if (!job->order->wanted ||
        (job->begun && job->device.planner.has_rule == device->planner.has_rule))
        return;
    profile_job_free(job);
    profiling_init(&job->profiling, device->assignment);
    if (!job->begun || !job->order->listing)
        job->deadline = clock_seconds() + PROFILE_SECONDS;
    runner_init(&job->device, device->session.setup, device->assignment, device->build.source, 0);
    if (device->planner.has_rule)
        runner_set_rule(&job->device, &device->planner.rule);
    job->begun = true;
    job->has_thread = pthread_create(&job->thread, NULL, job_record, job) == 0;
    if (!job->has_thread)
        job_record(job);
}

bool profile_job_ends_trial(struct profile_job *job)
{
    job->cut_trial_short |= job->order->listing && clock_seconds() > job->deadline;
    return job->cut_trial_short;
}

static bool trial_is_needless(void *job)
{
    return profile_job_ends_trial(job);
}

void profile_job_watch_trial(struct profile_job *job, struct runner *device)
{
    profile_job_begin(job, device);
    device->session.link.is_needless = trial_is_needless;
    device->session.link.context = job;
}

bool profile_job_measures(const struct profile_job *job, const struct test_case *test_case,
                          const struct device *device)
{
    const struct assignment *assignment = job->profiling.assignment;
    return job->order->listing && test_case->group == GROUP_TIMED && !test_case->hidden &&
           course_gpu_is(assignment, device->name);
}

void profile_job_wait(struct profile_job *job)
{
    if (job->has_thread && pthread_join(job->thread, NULL) != 0)
        abort(); /* joining our own thread cannot fail, and it must not outlive the job */
    job->has_thread = false;
}

void profile_job_finish(struct profile_job *job, const struct runner *device, struct result *result)
{
    const struct profile_order *order = job->order;
    enum rightness rightness =
        rightness_of(device->assignment, result, order->untried || job->cut_trial_short);
    if (!order->wanted || (rightness == RIGHT_NOWHERE && !order->listing))
        return;
    if (rightness != RIGHT_NOWHERE)
        profile_job_begin(job, device);
    profile_job_wait(job);
    profiling_conclude(&job->profiling, rightness, &result->profile);
    if (!order->listing || !profile_predicts(&result->profile))
        return;
    profile_take_measured(&result->profile, result);
    profile_listing_write(&job->profiling.plans, &job->profiling.unit,
                          course_gpu_model(device->assignment), &result->profile, order->listing);
}
