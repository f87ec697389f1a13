#include "grader/measure/batch_period.h"

#include "harness/base/process.h"

#include <math.h>
#include <stdio.h>

/* A steady time of the reference kernel vouches for results that come up to this much later. */
#define VOUCHED_SECONDS 5

/* Work that outlasts this many in one period is so long that one more look adds little to it. */
#define GLANCES_MOST 4

/* Each result is marked first, so that it is not trusted if its repeat never comes. */
static bool period_doubt(struct batch_work *work, struct error *error)
{
    size_t repeated = 0;
    for (guint i = 0; i < work->period->len; i++) {
        struct task *task = work->period->pdata[i];
        if (!results_mark_drifted(work->batch->store, task_key(work, task), &task->record, error))
            return false;
        if (task->only_retimes)
            task->cases = work_timed_cases(work);
        if (task->repeated_for_drift)
            continue;
        task->repeated_for_drift = true;
        repeated++;
        if (!task->waiting)
            work_repeat(work, task);
    }
    fprintf(stderr, "Results to be measured again: %zu. Marked as disturbed: %zu.\n", repeated,
            work->period->len - repeated);
    return true;
}

static bool period_has_drifted_before(const struct batch_work *work)
{
    for (guint i = 0; i < work->period->len; i++)
        if (((const struct task *)work->period->pdata[i])->repeated_for_drift)
            return true;
    return false;
}

/* Always fails, and leaves no result that this machine's speed could have changed. */
static bool work_give_up(struct batch_work *work, enum drift drift, struct error *error)
{
    work->lasting = drift;
    for (guint i = 0; i < work->tasks->len; i++) {
        const struct task *task = work->tasks->pdata[i];
        if ((task->repeated_for_drift || g_ptr_array_find(work->period, task, NULL)) &&
            !results_settle(work->batch->store, task_key(work, task), work->batch->standing,
                            STANDING_DISCARDED, error))
            return false;
    }
    return error_system(error,
                        "its speed is not the run's, so the times that it took do not count");
}

bool period_is_over(const struct batch_work *work)
{
    return work->machine_doubted || clock_seconds() >= work->period_end;
}

bool watches_beside_work(const struct batch_work *work)
{
    return work->setups.device.type == DEVICE_GPU && !work->batch->feeder;
}

/* A glance that showed a drift is the period's last. */
static bool glance_is_allowed(const struct batch_work *work)
{
    bool has_lapsed = work->vouched_until > 0 && clock_seconds() >= work->vouched_until;
    return work->glances == 0 || (has_lapsed && work->glances < GLANCES_MOST);
}

bool glance_is_due(const struct batch_work *work)
{
    return watches_beside_work(work) && glance_is_allowed(work) && work->period->len > 0 &&
           (work->waiting.length == 0 || period_is_over(work)) && work->pool.running > 0 &&
           work->pool.running <= work->batch->machine->jobs / 8 + 1;
}

bool period_glance(struct batch_work *work, struct error *error)
{
    enum drift drift;
    if (!watch_glance(&work->watch, &drift, error))
        return false;
    work->vouched_until = drift == DRIFT_NONE ? clock_seconds() + VOUCHED_SECONDS : 0;
    work->glances++;
    return true;
}

bool period_close(struct batch_work *work, struct error *error)
{
    enum drift drift = DRIFT_NONE;
    bool is_unvouched = work->period->len > 0 && work->last_result > work->vouched_until;
    if ((is_unvouched || work->machine_doubted) && !watch_check(&work->watch, &drift, error))
        return false;
    if (drift != DRIFT_NONE && work->batch->yields_to_drift && period_has_drifted_before(work))
        return work_give_up(work, drift, error);
    if (drift != DRIFT_NONE && !period_doubt(work, error))
        return false;
    g_ptr_array_set_size(work->period, 0);
    work->period_end = INFINITY;
    work->vouched_until = 0;
    work->glances = 0;
    work->machine_doubted = false;
    for (guint i = work->tasks->len; i-- > 0;)
        if (!((const struct task *)work->tasks->pdata[i])->waiting)
            g_ptr_array_remove_index_fast(work->tasks, i);
    return true;
}
