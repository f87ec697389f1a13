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
    case_set cases;       /* those that it lacks; the rest are carried over from another set-up */
    int system_errors;
    bool repeated_for_spread, repeated_for_drift;
    bool proved_faulty;
};

struct work {
    const struct batch *batch;
    struct pool pool;
    struct drift_watch watch;
    struct batch_progress progress;
    struct setups setups;
    GQueue waiting;
    size_t marked;     /* results that drifted twice */
    GPtrArray *period; /* the tasks that were timed since the last look */
};

static struct result_key task_key(const struct work *work, const struct task *task)
{
    return (struct result_key){work->setups.own, task->item->source};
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

static case_set work_cases(const struct work *work)
{
    return cases_on(&work->pool.assignment, work->setups.device.type);
}

/* A regrade measures everything anew. Otherwise a task needs only the cases that it lacks, which
 * may be none if another process got there first. */
static bool task_find_cases(const struct work *work, struct task *task, struct error *error)
{
    task->cases = work_cases(work);
    if (work->batch->standing != STANDING_COUNTS)
        return true;
    struct stored_result found;
    bool ok =
        setups_find(&work->setups, task->item->source, STANDING_COUNTS, task->cases, &found, error);
    if (record_suffices(&found.record, work->batch->machine->request.no_inspect))
        task->cases = found.lacking;
    result_free(&found.result);
    return ok;
}

static bool work_queue(struct work *work, struct task *tasks, struct error *error)
{
    const struct batch *batch = work->batch;
    g_autoptr(GArray) sized = g_array_new(FALSE, FALSE, sizeof(struct sized_work));
    for (guint i = 0; i < batch->items->len; i++) {
        struct task *task = &tasks[i];
        task->item = &g_array_index(batch->items, struct batch_item, i);
        if (!task_find_cases(work, task, error))
            return false;
        if (task->cases && work->setups.device.type == DEVICE_GPU) {
            struct sized_work next = {task, source_bytes(batch->store, task->item->source)};
            g_array_append_val(sized, next);
        } else if (task->cases) {
            g_queue_push_tail(&work->waiting, task);
        }
    }
    order_into_queue(sized, &work->waiting);
    return true;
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
    return files && pool_start(&work->pool, files, WORK_WHOLE, task->cases, task, error);
}

/* Stores the new cases together with those that are carried over, as one whole result. */
static bool work_add(const struct work *work, const struct task *task, struct result *fresh,
                     enum standing standing, struct record *record, struct error *error)
{
    const struct store *store = work->batch->store;
    case_set carried = fresh->verdict == VERDICT_SYSTEM_ERROR ? 0 : work_cases(work) & ~task->cases;
    struct stored_result whole;
    bool ok = setups_carry(&work->setups, task->item->source, carried, &whole, error) &&
              (!whole.lacking ||
               error_system(error, "the results of %s changed meanwhile", task->item->label));
    whole.lacking = task->cases;
    ok =
        ok && stored_result_complete(&whole, fresh, &work->pool.assignment, error) &&
        results_add(store, task_key(work, task), standing, &whole.result, record, error) &&
        (!whole.record.drifted || results_mark_drifted(store, task_key(work, task), record, error));
    result_free(&whole.result);
    return ok;
}

/* The result is used up. */
static bool work_store(struct work *work, struct task *task, struct result *result,
                       struct error *error)
{
    /* A repeat is for a truer time. A fault that shows only sometimes is still a fault. */
    bool lucky = task->proved_faulty && result->verdict == VERDICT_PASSED;
    struct record record = {.measured = time(NULL),
                            .inspection_off = work->batch->machine->request.no_inspect};
    if (lucky || result->verdict == VERDICT_SYSTEM_ERROR)
        return work_add(work, task, result, STANDING_DISCARDED, &record, error);
    task->record = record;
    task->proved_faulty = result->verdict != VERDICT_PASSED && result->verdict != VERDICT_TIMEOUT;
    g_ptr_array_remove(work->period, task);
    if (drift_could_change(&work->pool.assignment, result))
        g_ptr_array_add(work->period, task);
    return work_add(work, task, result, work->batch->standing, &task->record, error);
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
    bool ok = pool_wait(&work->pool, &context, &result, error);
    if (ok) {
        struct task *task = context;
        progress_step(&work->progress, task->item->label, &result, work_judge(work, task, &result));
        ok = work_store(work, task, &result, error);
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
    work->marked += work->period->len - repeated;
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

static void work_announce(const struct work *work)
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

static bool work_run(struct work *work, struct task *tasks, struct error *error)
{
    const struct batch *batch = work->batch;
    if (!setups_open(&work->setups, batch->store, &work->pool.assignment,
                     &batch->machine->devices.devices[0], error) ||
        !setups_describe_own(&work->setups, error) || !work_queue(work, tasks, error))
        return false;
    work->progress = progress_begin(work->waiting.length);
    work_announce(work);
    return watch_begin(&work->watch, &work->setups, &work->pool, batch->baseline_standing, error) &&
           work_finish(work, error);
}

bool batch_measure(const struct batch *batch, struct error *error)
{
    struct work work = {.batch = batch};
    if (!pool_open(&work.pool, batch->machine, batch->assignment_path, error))
        return false;
    work.period = g_ptr_array_new();
    struct task *tasks = g_new0(struct task, batch->items->len + 1);
    bool ok = work_run(&work, tasks, error);
    if (batch->doubt) {
        batch->doubt->marked = (int)work.marked;
        text_copy(batch->doubt->cause, sizeof batch->doubt->cause, work.watch.doubt);
    }
    watch_end(&work.watch);
    setups_close(&work.setups);
    g_queue_clear(&work.waiting);
    g_ptr_array_unref(work.period);
    g_free(tasks);
    pool_close(&work.pool);
    return ok;
}
