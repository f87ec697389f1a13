#include "grader/measure/batch_results.h"

#include "harness/base/process.h"
#include "harness/model/voiding.h"

#include <time.h>

#define SYSTEM_ERROR_TRIES 3

/* A result that is not stored yet. The task may have been started again meanwhile. */
struct finished_test {
    struct task *task;
    case_set cases;
    bool is_retiming;
    struct result result;
};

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
static bool finished_carry(const struct batch_work *work, const struct finished_test *finished,
                           struct stored_result *whole, struct error *error)
{
    bool is_lost = finished->result.verdict == VERDICT_SYSTEM_ERROR;
    case_set carried = is_lost ? 0 : work_cases(work) & ~finished->cases;
    if (!finished->is_retiming || is_lost)
        return setups_carry(&work->setups, finished->task->source, carried, whole, error);
    if (!results_latest(work->batch->store, task_key(work, finished->task), work->batch->standing,
                        &whole->result, &whole->record, error))
        return false;
    whole->lacking = carried & ~result_carry_cases(&whole->result, &work->pool.assignment, carried);
    /* The mark stays only if some of the doubted times do. */
    whole->record.drifted &= (carried & work_timed_cases(work)) != 0;
    return true;
}

/* Stores the new cases together with those that are carried over, as one whole result. */
static bool work_add(struct batch_work *work, struct finished_test *finished,
                     enum standing standing, struct record *record, struct error *error)
{
    const struct store *store = work->batch->store;
    struct task *task = finished->task;
    struct stored_result whole;
    bool ok =
        finished_carry(work, finished, &whole, error) &&
        (!whole.lacking || error_system(error, "the results of %s changed meanwhile", task->label));
    bool is_joined = ok && whole.result.case_count > 0;
    whole.lacking = finished->cases;
    ok = ok && stored_result_complete(&whole, &finished->result, &work->pool.assignment, error);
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
static bool work_store(struct batch_work *work, struct finished_test *finished, struct error *error)
{
    struct task *task = finished->task;
    const struct result *result = &finished->result;
    /* A repeat is for a truer time. A fault that shows only sometimes is still a fault. */
    bool lucky = task->proved_faulty && result->verdict == VERDICT_PASSED;
    struct record record = {.measured = time(NULL),
                            .inspection_off = work->batch->machine->request.no_inspect};
    if (lucky || result->verdict == VERDICT_SYSTEM_ERROR)
        return work_add(work, finished, STANDING_DISCARDED, &record, error);
    task->record = record;
    task->proved_faulty = result->verdict != VERDICT_PASSED && result->verdict != VERDICT_TIMEOUT;
    bool was_in_period = g_ptr_array_remove(work->period, task);
    /* The times that a retiming keeps must still be vouched for. */
    if ((was_in_period && finished->is_retiming) ||
        drift_could_change(&work->pool.assignment, result))
        g_ptr_array_add(work->period, task);
    return work_add(work, finished, work->batch->standing, &task->record, error);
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
    bool is_part = task->only_retimes && task->cases != work_timed_cases(work);
    if (!result_is_disturbed(result) || !drift_could_change(&work->pool.assignment, result))
        return is_part ? "(on the cases that were unsteady)" : "";
    if (task->repeated_for_spread)
        return is_part ? "(on the cases that are still unsteady: marked)"
                       : "(still unsteady: marked)";
    task->repeated_for_spread = true;
    case_set disturbed = disturbed_cases_of(result, &work->pool.assignment);
    task->only_retimes = disturbed && result->verdict == VERDICT_PASSED &&
                         task->cases == work_cases(work) && !task->proved_faulty;
    if (task->only_retimes)
        task->cases = disturbed;
    work_repeat(work, task);
    return "(unsteady: to be measured again)";
}

void finished_free(void *finished)
{
    result_free(&((struct finished_test *)finished)->result);
    g_free(finished);
}

bool finished_store(struct batch_work *work, struct error *error)
{
    bool ok = true;
    while (ok && !work->awaits_mark && work->unstored.length > 0) {
        struct finished_test *finished = g_queue_pop_head(&work->unstored);
        struct task *task = finished->task;
        const struct result *result = &finished->result;
        g_autofree char *problem =
            result->verdict == VERDICT_SYSTEM_ERROR ? g_strdup(result->message) : NULL;
        ok = work_store(work, finished, error);
        work->machine_doubted |= problem && !task->waiting && work->batch->feeder;
        if (ok && !task->waiting)
            task_settle(work, task, problem);
        finished_free(finished);
    }
    return ok;
}

static bool work_collect(struct batch_work *work, struct error *error)
{
    void *context = NULL;
    struct finished_test *finished = g_new(struct finished_test, 1);
    const struct result *result = &finished->result;
    if (!pool_wait(&work->pool, WORK_WHOLE, &context, &finished->result, error)) {
        finished_free(finished);
        return false;
    }
    struct task *task = finished->task = context;
    finished->cases = task->cases;
    finished->is_retiming = task->only_retimes;
    if (finished->is_retiming)
        finished->result.profile = (struct profile){0}; /* the first one saw every case */
    progress_step(&work->progress, task->label, result, work_judge(work, task, result));
    work->last_result = clock_seconds();
    g_queue_push_tail(&work->unstored, finished);
    return finished_store(work, error);
}

bool work_collect_ended(struct batch_work *work, double seconds, struct error *error)
{
    for (bool ended = true; ended; seconds = 0)
        if (!pool_watch(&work->pool, seconds, &ended, error) ||
            (ended && !work_collect(work, error)))
            return false;
    return true;
}
