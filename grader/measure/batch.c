#include "grader/measure/batch.h"

#include "grader/measure/batch_period.h"
#include "grader/measure/batch_results.h"
#include "grader/measure/order.h"
#include "harness/base/process.h"

#include <math.h>
#include <stdio.h>

#define ADVANCE_SECONDS 0.1 /* a glance may fall due while no harness ends */

bool batch_add(struct batch_work *work, const struct batch_item *item, struct error *error)
{
    struct task *task = task_new(work, item, error);
    if (task && task->waiting)
        g_queue_push_tail(&work->waiting, task);
    else if (task)
        task_settle(work, task, NULL);
    return task != NULL;
}

int batch_room(const struct batch_work *work)
{
    int room = work->batch->machine->jobs - work->pool.running - (int)work->waiting.length;
    return period_is_over(work) ? 0 : MAX(room, 0);
}

static bool work_start_up_to(struct batch_work *work, int places, struct error *error)
{
    int count = work->setups.device.type == DEVICE_GPU
                    ? order_wave(places, work->pool.running, work->waiting.length)
                    : MIN(places - work->pool.running, (int)work->waiting.length);
    for (; count > 0 && !period_is_over(work); count--)
        if (!work_start(work, g_queue_pop_head(&work->waiting), error))
            return false;
    return true;
}

/* What goes on while the reference kernel is timed, which takes the place of one job. */
static bool work_meanwhile(void *context, struct error *error)
{
    struct batch_work *work = context;
    const struct batch_feeder *feeder = work->batch->feeder;
    if (feeder && feeder->on_wait)
        feeder->on_wait(feeder->context);
    bool is_beside = work->awaits_mark || work->pool.running > 0;
    return !watches_beside_work(work) || !is_beside ||
           (work_collect_ended(work, 0, error) &&
            work_start_up_to(work, work->batch->machine->jobs - 1, error));
}

bool batch_advance(struct batch_work *work, double seconds, struct error *error)
{
    if (!work_start_up_to(work, work->batch->machine->jobs, error) ||
        (glance_is_due(work) && !period_glance(work, error)))
        return false;
    double lull = work->batch->feeder ? work->batch->feeder->lull_seconds : 0;
    if (work->pool.running == 0 && work->tasks->len > 0 &&
        (period_is_over(work) || clock_seconds() >= work->last_result + lull))
        return period_close(work, error);
    return work_collect_ended(work, seconds, error);
}

bool batch_was_stopped(const struct batch_work *work)
{
    return work->pool.stopped;
}

static void work_announce(const struct batch_work *work)
{
    const struct grading_machine *machine = work->batch->machine;
    const struct assignment *assignment = &work->pool.assignment;
    fprintf(stderr, "Kernels to measure: %u, up to %d at a time, on %s", work->waiting.length,
            machine->jobs, work->setups.device.name);
    if (machine->devices.count > 1)
        fprintf(stderr, " (%zu of them)", machine->devices.count);
    fputs(".\n", stderr);
    case_set changed = 0;
    size_t count = 0;
    for (const GList *link = work->waiting.head; link; link = link->next) {
        const struct task *task = link->data;
        changed |= task->cases != work_cases(work) ? task->cases : 0;
        count += task->cases != work_cases(work);
    }
    if (count == 0)
        return;
    fprintf(stderr, "For %zu of them, the earlier measurements stand but for:", count);
    for (size_t i = 0; i < assignment->case_count; i++)
        if (changed & CASE_BIT(i))
            fprintf(stderr, " %s", assignment->cases[i].name);
    fputs("\n", stderr);
}

struct batch_work *batch_open(const struct batch *batch, struct error *error)
{
    struct batch_work *work = g_new0(struct batch_work, 1);
    if (!pool_open(&work->pool, batch->machine, batch->assignment_path, error)) {
        g_free(work);
        return NULL;
    }
    work->batch = batch;
    work->tasks = g_ptr_array_new_with_free_func(task_free);
    work->period = g_ptr_array_new();
    work->period_end = INFINITY;
    work->pool.on_wait = work_meanwhile;
    work->pool.wait_context = work;
    if ((!batch->public_only || pool_keep_public(&work->pool, batch->assignment_path, error)) &&
        setups_open(&work->setups, batch->store, &work->pool.assignment,
                    &batch->machine->devices.devices[0], error) &&
        setups_describe_own(&work->setups, error))
        return work;
    batch_close(work);
    return NULL;
}

void batch_close(struct batch_work *work)
{
    if (!work)
        return;
    if (work->batch->doubt) {
        work->batch->doubt->lasting = work->lasting;
        text_copy(work->batch->doubt->cause, sizeof work->batch->doubt->cause, work->watch.doubt);
    }
    watch_end(&work->watch);
    setups_close(&work->setups);
    g_queue_clear(&work->waiting);
    g_queue_clear_full(&work->unstored, finished_free);
    g_ptr_array_unref(work->period);
    g_ptr_array_unref(work->tasks);
    pool_close(&work->pool);
    g_free(work);
}

static bool work_watch(struct batch_work *work, struct error *error)
{
    return watch_begin(&work->watch, &work->setups, &work->pool, work->batch->baseline_standing,
                       error);
}

bool batch_check_machine(struct batch_work *work, struct error *error)
{
    enum drift drift; /* it is warned of, and there is no result yet for it to touch */
    return work_watch(work, error) &&
           (work->watch.mark_is_new || watch_check(&work->watch, &drift, error));
}

bool batch_measure(const struct batch *batch, struct error *error)
{
    struct batch_work *work = batch_open(batch, error);
    bool ok = work && work_queue(work, error);
    if (ok) {
        work->progress = progress_begin(work->waiting.length);
        work_announce(work);
        work->awaits_mark = true;
        ok = work_watch(work, error);
        work->awaits_mark = false;
        ok = ok && finished_store(work, error);
    }
    while (ok && work->tasks->len > 0)
        ok = batch_advance(work, ADVANCE_SECONDS, error);
    if (ok)
        progress_end(&work->progress);
    batch_close(work);
    return ok;
}
