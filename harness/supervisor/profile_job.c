#include "harness/supervisor/profile_job.h"

#include "harness/base/process.h"
#include "harness/model/standing.h"
#include "harness/profile/listing.h"

#include <stdlib.h>

void profile_job_init(struct profile_job *job, const struct test_order *order)
{
    *job = (struct profile_job){.order = &order->profile};
    profiling_init(&job->profiling, order->assignment, order->profile.shapes,
                   order->profile.shape_count);
}

void profile_job_free(struct profile_job *job)
{
    profile_job_wait(job);
    profiling_free(&job->profiling);
}

static void *job_record(void *argument)
{
    struct profile_job *job = argument;
    profiling_record(&job->profiling, &job->device, clock_seconds() + PROFILE_SECONDS);
    return NULL;
}

void profile_job_begin(struct profile_job *job, const struct runner *device)
{
    if (!job->order->wanted || job->begun)
        return;
    runner_init(&job->device, device->session.setup, device->assignment, device->build.source, 0);
    if (device->planner.has_rule)
        runner_set_rule(&job->device, &device->planner.rule);
    job->begun = true;
    job->has_thread = pthread_create(&job->thread, NULL, job_record, job) == 0;
    if (!job->has_thread)
        job_record(job);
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
        order->untried ? RIGHT_EVERYWHERE : rightness_of(device->assignment, result);
    if (!order->wanted || (rightness == RIGHT_NOWHERE && !order->listing))
        return;
    if (rightness != RIGHT_NOWHERE)
        profile_job_begin(job, device);
    profile_job_wait(job);
    profiling_conclude(&job->profiling, rightness, &result->profile);
    if (order->listing && profile_predicts(&result->profile))
        profile_listing_write(&job->profiling.plans, &job->profiling.unit,
                              course_gpu_model(device->assignment), order->listing);
}
