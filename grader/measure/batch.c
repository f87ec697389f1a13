#include "grader/measure/batch.h"

#include "grader/measure/drift.h"
#include "grader/measure/order.h"
#include "grader/measure/progress.h"
#include "grader/measure/watch.h"
#include "harness/base/process.h"

#include <stdio.h>
#include <time.h>

#define SYSTEM_ERROR_TRIES 3
#define PERIOD_SECONDS 300 /* between looks at the reference kernel */

struct task {
    const struct batch_item *item;
    struct record record; /* of its latest result that stands */
    int system_errors;
    bool repeated_for_spread, repeated_for_drift;
    bool proved_faulty;
};

struct work {
    const struct batch *batch;
    struct pool pool;
    struct drift_watch watch;
    struct batch_progress progress;
    struct hash setup;
    GQueue waiting;
    GPtrArray *period; /* the tasks that were timed since the last look */
};

static struct result_key task_key(const struct work *work, const struct task *task)
{
    return (struct result_key){work->setup, task->item->source};
}

/* A source that cannot be read counts as empty, and is reported when its turn comes. */
static size_t source_bytes(const struct store *store, struct hash source)
{
    struct error unreadable;
    g_autoptr(GPtrArray) files = store_source_read(store, source, &unreadable);
    size_t bytes = 0;
    for (guint i = 0; files && i < files->len; i++)
        bytes += ((const struct stored_file *)files->pdata[i])->size;
    return bytes;
}

static void work_queue(struct work *work, struct task *tasks)
{
    const struct batch *batch = work->batch;
    bool on_gpu = batch->machine->devices.devices[0].type == DEVICE_GPU;
    g_autoptr(GArray) sized = g_array_new(FALSE, FALSE, sizeof(struct sized_work));
    for (guint i = 0; i < batch->items->len; i++) {
        tasks[i].item = &g_array_index(batch->items, struct batch_item, i);
        if (on_gpu) {
            struct sized_work next = {&tasks[i], source_bytes(batch->store, tasks[i].item->source)};
            g_array_append_val(sized, next);
        } else {
            g_queue_push_tail(&work->waiting, &tasks[i]);
        }
    }
    order_into_queue(sized, &work->waiting);
}

/* At most a poolful goes first: enough for a passing fault to pass, and no wait for the batch's
 * end, where the repeat would run alone. */
static void work_repeat(struct work *work, struct task *task)
{
    g_queue_push_nth(&work->waiting, task, work->batch->machine->jobs);
    work->progress.total++;
}

static bool work_start(struct work *work, struct task *task, struct error *error)
{
    g_autoptr(GPtrArray) files = store_source_read(work->batch->store, task->item->source, error);
    return files && pool_start(&work->pool, files, WORK_WHOLE, task, error);
}

static bool work_store(struct work *work, struct task *task, const struct result *result,
                       struct error *error)
{
    /* A repeat is for a truer time. A fault that shows only sometimes is still a fault. */
    bool lucky = task->proved_faulty && result->verdict == VERDICT_PASSED;
    struct record record = {.measured = time(NULL),
                            .inspection_off = work->batch->machine->request.no_inspect};
    if (!results_add(work->batch->store, task_key(work, task),
                     lucky ? STANDING_DISCARDED : work->batch->standing, result, &record, error))
        return false;
    if (lucky || result->verdict == VERDICT_SYSTEM_ERROR)
        return true;
    task->record = record;
    task->proved_faulty = result->verdict != VERDICT_PASSED && result->verdict != VERDICT_TIMEOUT;
    g_ptr_array_remove(work->period, task);
    if (drift_could_change(&work->pool.assignment, result))
        g_ptr_array_add(work->period, task);
    return true;
}

/* Queues the task again if its result calls for that, and returns what to say of it. */
static const char *work_judge(struct work *work, struct task *task, const struct result *result)
{
    if (result->verdict == VERDICT_SYSTEM_ERROR) {
        if (++task->system_errors < SYSTEM_ERROR_TRIES)
            work_repeat(work, task);
        return result->message;
    }
    if (!result_is_disturbed(result) || !drift_could_change(&work->pool.assignment, result))
        return "";
    if (task->repeated_for_spread)
        return "(still unsteady: marked)";
    task->repeated_for_spread = true;
    work_repeat(work, task);
    return "(unsteady: to be measured again)";
}

static bool work_collect(struct work *work, struct error *error)
{
    void *context = NULL;
    struct result result;
    bool ok = pool_wait(&work->pool, &context, &result, error) &&
              work_store(work, context, &result, error);
    if (ok) {
        struct task *task = context;
        progress_step(&work->progress, task->item->label, &result, work_judge(work, task, &result));
    }
    result_free(&result);
    return ok;
}

static bool period_measure(struct work *work, struct error *error)
{
    double end = clock_seconds() + PERIOD_SECONDS;
    for (;;) {
        while (work->waiting.length > 0 && pool_has_room(&work->pool) && clock_seconds() < end)
            if (!work_start(work, g_queue_pop_head(&work->waiting), error))
                return false;
        if (work->pool.running == 0)
            return true;
        if (!work_collect(work, error))
            return false;
    }
}

/* Each result is marked first, so that it is not trusted if its repeat never comes. */
static bool period_doubt(struct work *work, struct error *error)
{
    size_t repeated = 0;
    for (guint i = 0; i < work->period->len; i++) {
        struct task *task = work->period->pdata[i];
        if (!results_mark_drifted(work->batch->store, task_key(work, task), &task->record, error))
            return false;
        if (task->repeated_for_drift)
            continue;
        task->repeated_for_drift = true;
        repeated++;
        if (!g_queue_find(&work->waiting, task))
            work_repeat(work, task);
    }
    fprintf(stderr, "Results to be measured again: %zu. Marked as disturbed: %zu.\n", repeated,
            work->period->len - repeated);
    return true;
}

static bool work_finish(struct work *work, struct error *error)
{
    while (work->waiting.length > 0) {
        bool steady = true;
        g_ptr_array_set_size(work->period, 0);
        if (!period_measure(work, error) ||
            (work->period->len > 0 && !watch_check(&work->watch, &steady, error)) ||
            (!steady && !period_doubt(work, error)))
            return false;
    }
    progress_end(&work->progress);
    return true;
}

static void batch_announce(const struct batch *batch)
{
    const struct device_list *devices = &batch->machine->devices;
    fprintf(stderr, "Kernels to measure: %u, up to %d at a time, on %s", batch->items->len,
            batch->machine->jobs, devices->devices[0].name);
    if (devices->count > 1)
        fprintf(stderr, " (%zu of them)", devices->count);
    fputs(".\n", stderr);
}

bool batch_measure(const struct batch *batch, struct error *error)
{
    struct work work = {.batch = batch};
    if (!pool_open(&work.pool, batch->machine, batch->assignment_path, error))
        return false;
    work.setup = setup_of(&work.pool.assignment, &batch->machine->devices.devices[0]);
    work.period = g_ptr_array_new();
    work.progress = progress_begin(batch->items->len);
    struct task *tasks = g_new0(struct task, batch->items->len + 1);
    work_queue(&work, tasks);
    batch_announce(batch);
    bool ok = watch_begin(&work.watch, batch->store, &work.pool, batch->baseline_standing, error) &&
              work_finish(&work, error);
    watch_end(&work.watch);
    g_queue_clear(&work.waiting);
    g_ptr_array_unref(work.period);
    g_free(tasks);
    pool_close(&work.pool);
    return ok;
}
