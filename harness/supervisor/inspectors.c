#include "harness/supervisor/inspectors.h"

#include "harness/supervisor/language_support.h"

#include <stdlib.h>
#include <string.h>

struct inspection_job {
    struct inspection_job *next;
    struct fault_listener listener;
    bool only_builds; /* and nobody collects it */
    bool done;
    struct inspected inspected;
    struct plan plan;
};

/* These calls fail only on a mutex or a thread that is not ours. */
static void must(int status)
{
    if (status != 0)
        abort();
}

void inspectors_init(struct inspectors *inspectors, const struct runner *runner)
{
    *inspectors = (struct inspectors){.shallow.all = inspectors,
                                      .deep.all = inspectors,
                                      .mutex = PTHREAD_MUTEX_INITIALIZER,
                                      .changed = PTHREAD_COND_INITIALIZER};
    simulator_init(&inspectors->shallow.simulator, runner, "shallow");
    simulator_init(&inspectors->deep.simulator, runner, "deep");
}

static void job_run(struct simulator *simulator, struct inspection_job *job)
{
    struct outcome outcome; /* a failure here is met again by the first inspection */
    if (job->only_builds) {
        simulator_build(simulator, job->plan.shape, &outcome);
        return;
    }
    support_of(simulator->build.source)->inspect(simulator, &job->plan, &job->inspected);
    if (job->inspected.found.verdict != VERDICT_PASSED && job->listener.hear)
        job->listener.hear(job->listener.context, &job->inspected.found.findings[0]);
}

static void *inspector_run(void *argument)
{
    struct inspector *inspector = argument;
    struct inspectors *all = inspector->all;
    must(pthread_mutex_lock(&all->mutex));
    while (inspector->first || !all->closing) {
        struct inspection_job *job = inspector->first;
        if (!job) {
            must(pthread_cond_wait(&all->changed, &all->mutex));
            continue;
        }
        must(pthread_mutex_unlock(&all->mutex));
        job_run(&inspector->simulator, job);
        must(pthread_mutex_lock(&all->mutex));
        inspector->first = job->next;
        job->done = true;
        if (job->only_builds)
            free(job);
        must(pthread_cond_broadcast(&all->changed));
    }
    must(pthread_mutex_unlock(&all->mutex));
    return NULL;
}

void inspectors_free(struct inspectors *inspectors)
{
    struct inspector *both[] = {&inspectors->shallow, &inspectors->deep};
    must(pthread_mutex_lock(&inspectors->mutex));
    inspectors->closing = true;
    must(pthread_cond_broadcast(&inspectors->changed));
    must(pthread_mutex_unlock(&inspectors->mutex));
    for (size_t i = 0; i < COUNT_OF(both); i++) {
        if (both[i]->started)
            must(pthread_join(both[i]->thread, NULL));
        simulator_free(&both[i]->simulator);
    }
}

/* Takes the job over, and frees it on failure. */
static bool job_add(struct inspectors *inspectors, struct inspection_job *job, struct error *error)
{
    bool is_built_apart = inspectors->deep.simulator.build.source->language == LANGUAGE_OPENCL;
    struct inspector *inspector = is_built_apart && shape_is_shallow(job->plan.shape)
                                      ? &inspectors->shallow
                                      : &inspectors->deep;
    int status =
        inspector->started ? 0 : pthread_create(&inspector->thread, NULL, inspector_run, inspector);
    if (status != 0) {
        free(job);
        return error_system(error, "cannot start a thread: %s", strerror(status));
    }
    inspector->started = true;
    must(pthread_mutex_lock(&inspectors->mutex));
    *(inspector->first ? &inspector->last->next : &inspector->first) = job;
    inspector->last = job;
    must(pthread_cond_broadcast(&inspectors->changed));
    must(pthread_mutex_unlock(&inspectors->mutex));
    return true;
}

void inspectors_warm(struct inspectors *inspectors, struct shape shape)
{
    struct error ignored;
    struct inspection_job *job = calloc(1, sizeof *job);
    if (!job)
        return;
    job->only_builds = true;
    job->plan.shape = shape;
    job_add(inspectors, job, &ignored);
}

struct inspection_job *inspectors_submit(struct inspectors *inspectors, const struct plan *plan,
                                         struct fault_listener listener, struct error *error)
{
    struct inspection_job *job = calloc(1, sizeof *job);
    if (!job) {
        (void)error_memory(error);
        return NULL;
    }
    job->listener = listener;
    job->plan = *plan;
    return job_add(inspectors, job, error) ? job : NULL;
}

static void job_await(struct inspectors *inspectors, const struct inspection_job *job)
{
    must(pthread_mutex_lock(&inspectors->mutex));
    while (!job->done)
        must(pthread_cond_wait(&inspectors->changed, &inspectors->mutex));
    must(pthread_mutex_unlock(&inspectors->mutex));
}

bool inspectors_leave_for_device(struct inspectors *inspectors, const struct inspection_job *job)
{
    job_await(inspectors, job);
    return job->inspected.awaits_device;
}

void inspectors_use_device(struct inspectors *inspectors, struct inspection_job *const *jobs,
                           size_t count)
{
    const struct simulator *simulator = &inspectors->deep.simulator;
    struct plan_inspection left[CASES_MOST];
    size_t left_count = 0;
    for (size_t i = 0; i < count; i++)
        if (inspectors_leave_for_device(inspectors, jobs[i]))
            left[left_count++] = (struct plan_inspection){&jobs[i]->plan, &jobs[i]->inspected};
    if (left_count > 0)
        support_of(simulator->build.source)->inspect_on_device(simulator, left, left_count);
}

void inspectors_collect(struct inspectors *inspectors, struct inspection_job *job,
                        struct inspected *inspected)
{
    job_await(inspectors, job);
    *inspected = job->inspected;
    free(job);
}
