#include "grader/measure/batch.h"

#include "grader/measure/order.h"
#include "grader/measure/progress.h"
#include "grader/measure/watch.h"
#include "harness/base/process.h"
#include "harness/model/voiding.h"

#include <math.h>
#include <stdio.h>
#include <time.h>

#define SYSTEM_ERROR_TRIES 3
#define PERIOD_SECONDS 300 /* between looks at the reference kernel */

/* A steady time of the reference kernel vouches for results that come up to this much later. */
#define VOUCHED_SECONDS 5

struct task {
    struct hash source;
    char *label;
    struct record record; /* of its latest result that stands */
    case_set cases;       /* those that it lacks; the rest are carried over from another set-up */
    int system_errors;
    bool repeated_for_spread, repeated_for_drift;
    bool proved_faulty;
    bool waiting;
    bool only_retimes; /* it has passed, so a repeat keeps the verdicts of its untimed cases */
};

/* A result that is not stored yet. The task may have been started again meanwhile. */
struct arrival {
    struct task *task;
    case_set cases;
    bool is_retiming;
    struct result result;
};

struct batch_work {
    const struct batch *batch;
    struct pool pool;
    struct drift_watch watch;
    struct batch_progress progress;
    struct setups setups;
    GPtrArray *tasks; /* until they are settled and their period has ended */
    GQueue waiting;
    GQueue arrivals;
    bool
        awaits_mark; /* until the reference kernel shows the machine to be fit, nothing is stored */
    enum drift lasting;   /* for which it has given up */
    GPtrArray *period;    /* the tasks that were timed since the last look */
    double period_end;    /* after which nothing starts; infinite until something has */
    double last_result;   /* when it came */
    double vouched_until; /* 0 unless the reference kernel was steady as the pool emptied */
    bool has_glanced;     /* in this period, whatever that showed */
    bool machine_doubted; /* a system error has stayed */
};

static struct result_key task_key(const struct batch_work *work, const struct task *task)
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

static case_set work_cases(const struct batch_work *work)
{
    return cases_on(&work->pool.assignment, work->setups.device.type);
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

static void task_free(void *task)
{
    g_free(((struct task *)task)->label);
    g_free(task);
}

/* NULL on failure. The task is waiting if it has cases, but is not in the queue yet. */
static struct task *task_new(struct batch_work *work, const struct batch_item *item,
                             struct error *error)
{
    struct task *task = g_new(struct task, 1);
    *task = (struct task){item->source, .label = g_strdup(item->label)};
    g_ptr_array_add(work->tasks, task);
    if (!task_find_cases(work, task, error))
        return NULL;
    task->waiting = task->cases != 0;
    return task;
}

static void task_settle(const struct batch_work *work, const struct task *task, const char *problem)
{
    const struct batch_feeder *feeder = work->batch->feeder;
    if (feeder)
        feeder->on_settled(feeder->context,
                           &(struct settled_item){task->source, problem, task->repeated_for_drift});
}

static bool work_queue(struct batch_work *work, struct error *error)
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

bool batch_add(struct batch_work *work, const struct batch_item *item, struct error *error)
{
    struct task *task = task_new(work, item, error);
    if (task && task->waiting)
        g_queue_push_tail(&work->waiting, task);
    else if (task)
        task_settle(work, task, NULL);
    return task != NULL;
}

/* At most a poolful goes first: enough for a passing fault to pass, and no wait for the batch's
 * end, where the repeat would run alone. */
static void work_repeat(struct batch_work *work, struct task *task)
{
    g_queue_push_nth(&work->waiting, task, work->batch->machine->jobs);
    task->waiting = true;
    work->progress.total += !work->batch->feeder;
}

static bool work_start(struct batch_work *work, struct task *task, struct error *error)
{
    task->waiting = false;
    work->period_end = fmin(work->period_end, clock_seconds() + PERIOD_SECONDS);
    g_autoptr(GPtrArray) files = store_source_read(work->batch->store, task->source, error);
    return files && pool_start(&work->pool, files, WORK_WHOLE, task->cases, task, error);
}

/* A harness inspects a timed case scaled down only if it has itself seen the fault that calls for
 * that. So cases that were measured apart may need to be measured together. */
static bool cases_belong_together(const struct assignment *assignment, const struct result *whole)
{
    for (size_t i = 0; i < whole->case_count; i++)
        if (speed_could_be_spared(assignment, whole, &whole->cases[i]))
            return true;
    return false;
}

/* The earlier measurements that stand beside these new ones. */
static bool arrival_carry(const struct batch_work *work, const struct arrival *arrival,
                          struct stored_result *whole, struct error *error)
{
    bool is_lost = arrival->result.verdict == VERDICT_SYSTEM_ERROR;
    case_set carried = is_lost ? 0 : work_cases(work) & ~arrival->cases;
    if (!arrival->is_retiming || is_lost)
        return setups_carry(&work->setups, arrival->task->source, carried, whole, error);
    if (!results_latest(work->batch->store, task_key(work, arrival->task), work->batch->standing,
                        &whole->result, &whole->record, error))
        return false;
    whole->lacking = carried & ~result_carry_cases(&whole->result, &work->pool.assignment, carried);
    whole->record.drifted = false; /* that was said of the times which are now replaced */
    return true;
}

/* Stores the new cases together with those that are carried over, as one whole result. */
static bool work_add(struct batch_work *work, struct arrival *arrival, enum standing standing,
                     struct record *record, struct error *error)
{
    const struct store *store = work->batch->store;
    struct task *task = arrival->task;
    struct stored_result whole;
    bool ok =
        arrival_carry(work, arrival, &whole, error) &&
        (!whole.lacking || error_system(error, "the results of %s changed meanwhile", task->label));
    bool is_joined = ok && whole.result.case_count > 0;
    whole.lacking = arrival->cases;
    ok = ok && stored_result_complete(&whole, &arrival->result, &work->pool.assignment, error);
    if (ok && is_joined && cases_belong_together(&work->pool.assignment, &whole.result)) {
        task->cases = work_cases(work);
        task->only_retimes = false;
        standing = STANDING_DISCARDED;
        g_ptr_array_remove(work->period, task);
        if (!task->waiting)
            work_repeat(work, task);
    }
    ok = ok && results_add(store, task_key(work, task), standing, &whole.result, record, error) &&
         (!whole.record.drifted || standing == STANDING_DISCARDED ||
          results_mark_drifted(store, task_key(work, task), record, error));
    result_free(&whole.result);
    return ok;
}

/* Its result is used up. */
static bool work_store(struct batch_work *work, struct arrival *arrival, struct error *error)
{
    struct task *task = arrival->task;
    const struct result *result = &arrival->result;
    /* A repeat is for a truer time. A fault that shows only sometimes is still a fault. */
    bool lucky = task->proved_faulty && result->verdict == VERDICT_PASSED;
    struct record record = {.measured = time(NULL),
                            .inspection_off = work->batch->machine->request.no_inspect};
    if (lucky || result->verdict == VERDICT_SYSTEM_ERROR)
        return work_add(work, arrival, STANDING_DISCARDED, &record, error);
    task->record = record;
    task->proved_faulty = result->verdict != VERDICT_PASSED && result->verdict != VERDICT_TIMEOUT;
    g_ptr_array_remove(work->period, task);
    if (drift_could_change(&work->pool.assignment, result))
        g_ptr_array_add(work->period, task);
    return work_add(work, arrival, work->batch->standing, &task->record, error);
}

/* Queues the task again if its result calls for that, and returns what to say of it. */
static const char *work_judge(struct batch_work *work, struct task *task,
                              const struct result *result)
{
    if (result->verdict == VERDICT_SYSTEM_ERROR) {
        /* Another try brings no GPU. */
        if (!result_finding(result, FINDING_NEEDS_GPU) &&
            ++task->system_errors < SYSTEM_ERROR_TRIES)
            work_repeat(work, task);
        return result->message;
    }
    if (!result_is_disturbed(result) || !drift_could_change(&work->pool.assignment, result))
        return "";
    if (task->repeated_for_spread)
        return "(still unsteady: marked)";
    task->repeated_for_spread = true;
    task->only_retimes = result->verdict == VERDICT_PASSED && task->cases == work_cases(work) &&
                         !task->proved_faulty;
    if (task->only_retimes)
        task->cases = timed_cases_on(&work->pool.assignment, work->setups.device.type);
    work_repeat(work, task);
    return "(unsteady: to be measured again)";
}

static void arrival_free(void *arrival)
{
    result_free(&((struct arrival *)arrival)->result);
    g_free(arrival);
}

static bool arrivals_store(struct batch_work *work, struct error *error)
{
    bool ok = true;
    while (ok && !work->awaits_mark && work->arrivals.length > 0) {
        struct arrival *arrival = g_queue_pop_head(&work->arrivals);
        struct task *task = arrival->task;
        const struct result *result = &arrival->result;
        g_autofree char *problem =
            result->verdict == VERDICT_SYSTEM_ERROR ? g_strdup(result->message) : NULL;
        ok = work_store(work, arrival, error);
        work->machine_doubted |= problem && !task->waiting && work->batch->feeder;
        if (ok && !task->waiting)
            task_settle(work, task, problem);
        arrival_free(arrival);
    }
    return ok;
}

static bool work_collect(struct batch_work *work, struct error *error)
{
    void *context = NULL;
    struct arrival *arrival = g_new(struct arrival, 1);
    const struct result *result = &arrival->result;
    if (!pool_wait(&work->pool, WORK_WHOLE, &context, &arrival->result, error)) {
        arrival_free(arrival);
        return false;
    }
    struct task *task = arrival->task = context;
    arrival->cases = task->cases;
    arrival->is_retiming = task->only_retimes;
    progress_step(&work->progress, task->label, result, work_judge(work, task, result));
    work->last_result = clock_seconds();
    g_queue_push_tail(&work->arrivals, arrival);
    return arrivals_store(work, error);
}

/* Each result is marked first, so that it is not trusted if its repeat never comes. */
static bool period_doubt(struct batch_work *work, struct error *error)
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

static bool period_is_over(const struct batch_work *work)
{
    return work->machine_doubted || clock_seconds() >= work->period_end;
}

/* On a GPU, the reference kernel is timed beside students' work: each timing has the device to
 * itself anyway, and the building and checking around it disturb nobody. */
static bool watches_beside_work(const struct batch_work *work)
{
    return work->setups.device.type == DEVICE_GPU && !work->batch->feeder;
}

/* As the pool empties, the cores that it frees can take the period's last look. */
static bool glance_is_due(const struct batch_work *work)
{
    return watches_beside_work(work) && !work->has_glanced && work->period->len > 0 &&
           (work->waiting.length == 0 || period_is_over(work)) && work->pool.running > 0 &&
           work->pool.running <= work->batch->machine->jobs / 4 + 1;
}

static bool period_glance(struct batch_work *work, struct error *error)
{
    enum drift drift;
    if (!watch_glance(&work->watch, &drift, error))
        return false;
    work->has_glanced = true;
    work->vouched_until = drift == DRIFT_NONE ? clock_seconds() + VOUCHED_SECONDS : 0;
    return true;
}

/* The pool must be empty. */
static bool period_close(struct batch_work *work, struct error *error)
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
    work->has_glanced = work->machine_doubted = false;
    for (guint i = work->tasks->len; i-- > 0;)
        if (!((const struct task *)work->tasks->pdata[i])->waiting)
            g_ptr_array_remove_index_fast(work->tasks, i);
    return true;
}

int batch_room(const struct batch_work *work)
{
    int room = work->batch->machine->jobs - work->pool.running - (int)work->waiting.length;
    return period_is_over(work) ? 0 : MAX(room, 0);
}

static bool work_start_up_to(struct batch_work *work, int running, struct error *error)
{
    while (work->waiting.length > 0 && work->pool.running < running && !period_is_over(work))
        if (!work_start(work, g_queue_pop_head(&work->waiting), error))
            return false;
    return true;
}

static bool work_collect_ended(struct batch_work *work, double seconds, struct error *error)
{
    for (bool ended = true; ended; seconds = 0)
        if (!pool_watch(&work->pool, seconds, &ended, error) ||
            (ended && !work_collect(work, error)))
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
    g_queue_clear_full(&work->arrivals, arrival_free);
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
        ok = ok && arrivals_store(work, error);
    }
    while (ok && work->tasks->len > 0)
        ok = batch_advance(work, PERIOD_SECONDS, error);
    if (ok)
        progress_end(&work->progress);
    batch_close(work);
    return ok;
}
