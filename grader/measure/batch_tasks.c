#include "grader/measure/batch_tasks.h"

#include "grader/measure/order.h"
#include "harness/base/process.h"

#include <math.h>

#define PERIOD_SECONDS 300 /* between looks at the reference kernel */

struct result_key task_key(const struct batch_work *work, const struct task *task)
{
    return (struct result_key){work->setups.own, task->source};
}

/* Roughly, by semicolons. A source that cannot be read has none, and is reported in its turn. */
static size_t source_statements(const struct store *store, struct hash source)
{
    struct error unreadable;
    g_autoptr(GPtrArray) files = store_source_read(store, source, &unreadable);
    size_t count = 0;
    for (guint i = 0; files && i < files->len; i++) {
        const struct stored_file *file = files->pdata[i];
        for (size_t at = 0; at < file->size; at++)
            count += file->data[at] == ';';
    }
    return count;
}

case_set work_cases(const struct batch_work *work)
{
    return cases_on(&work->pool.assignment, work->setups.device.type);
}

case_set work_timed_cases(const struct batch_work *work)
{
    return timed_cases_on(&work->pool.assignment, work->setups.device.type);
}

/* A regrade measures everything anew. Otherwise a task needs only the cases that it lacks, which
 * may be none if another process got there first. */
static bool task_find_cases(const struct batch_work *work, struct task *task, struct error *error)
{
    task->cases = work_cases(work);
    if (work->batch->standing != STANDING_COUNTS)
        return true;
    struct stored_result found;
    bool ok = setups_find(&work->setups, task->source, STANDING_COUNTS, task->cases, &found, error);
    if (record_suffices(&found.record, work->batch->machine->request.no_inspect))
        task->cases = found.lacking;
    result_free(&found.result);
    return ok;
}

void task_free(void *task)
{
    g_free(((struct task *)task)->label);
    g_free(task);
}

struct task *task_new(struct batch_work *work, const struct batch_item *item, struct error *error)
{
    struct task *task = g_new(struct task, 1);
    *task = (struct task){item->source, .label = g_strdup(item->label)};
    g_ptr_array_add(work->tasks, task);
    if (!task_find_cases(work, task, error))
        return NULL;
    task->waiting = task->cases != 0;
    return task;
}

void task_settle(const struct batch_work *work, const struct task *task, const char *problem)
{
    const struct batch_feeder *feeder = work->batch->feeder;
    if (feeder)
        feeder->on_settled(feeder->context,
                           &(struct settled_item){task->source, problem, task->repeated_for_drift});
}

bool work_queue(struct batch_work *work, struct error *error)
{
    const struct batch *batch = work->batch;
    g_autoptr(GArray) sized = g_array_new(FALSE, FALSE, sizeof(struct sized_work));
    for (guint i = 0; i < batch->items->len; i++) {
        struct task *task =
            task_new(work, &g_array_index(batch->items, struct batch_item, i), error);
        if (!task)
            return false;
        if (task->waiting && work->setups.device.type == DEVICE_GPU) {
            struct sized_work next = {task, source_statements(batch->store, task->source)};
            g_array_append_val(sized, next);
        } else if (task->waiting) {
            g_queue_push_tail(&work->waiting, task);
        }
    }
    order_into_queue(sized, &work->waiting);
    return true;
}

/* At most a poolful goes first: enough for a passing fault to pass, and no wait for the batch's
 * end, where the repeat would run alone. */
void work_repeat(struct batch_work *work, struct task *task)
{
    g_queue_push_nth(&work->waiting, task, work->batch->machine->jobs);
    task->waiting = true;
    work->progress.total += !work->batch->feeder;
}

bool work_start(struct batch_work *work, struct task *task, struct error *error)
{
    task->waiting = false;
    work->period_end = fmin(work->period_end, clock_seconds() + PERIOD_SECONDS);
    g_autoptr(GPtrArray) files = store_source_read(work->batch->store, task->source, error);
    return files && pool_start(&work->pool, files, WORK_WHOLE, task->cases, task, error);
}
