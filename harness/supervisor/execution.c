#include "harness/supervisor/execution.h"

#include "harness/base/process.h"
#include "harness/process/placement.h"

/* A longer launch has a GPU to itself, so that sharing cannot push it past its limit. */
#define SHARED_VOLUME_MOST (1 << 27)

/* A GPU's own clock is believed unless ours, which also sees the messages, is far from it. */
#define EVENT_SLACK_SECONDS 0.03
#define EVENT_SLACK_FACTOR 1.25

bool plan_bind(const struct plan *plan, struct session *session, struct outcome *outcome)
{
    size_t length = offsetof(struct plan, steps) + plan->step_count * sizeof plan->steps[0];
    struct worker_request request = {REQUEST_BIND, plan->asked, .attachment_length = length};
    return session_ask(session, &request, plan, outcome);
}

/* PoCL aborts on too much local memory, so that cannot be left to the launch. */
static bool limits_check(const struct step *step, const struct device_limits *device,
                         struct outcome *outcome)
{
    const size_t *local = step->geometry.local;
    if ((double)local[0] * (double)local[1] * (double)local[2] > (double)device->work_group_size)
        return outcome_fail(
            outcome, VERDICT_LAUNCH_ERROR, FINDING_LAUNCH_REFUSED,
            "A work-group of %zu×%zu×%zu is more than the %zu work-items that this device "
            "allows. Make SGEMM_LOCAL smaller.",
            local[0], local[1], local[2], device->work_group_size);
    if (step->local_memory_bytes > device->local_memory_bytes)
        return outcome_fail(
            outcome, VERDICT_LAUNCH_ERROR, FINDING_LAUNCH_REFUSED,
            "The kernel's __local arrays take %zu bytes, and this device has %zu. Make "
            "the tiles smaller.",
            step->local_memory_bytes, device->local_memory_bytes);
    return true;
}

/* The kernel is native code in the worker, so the worker is stopped from before the inputs appear
 * until the clock starts, and again before the clock stops. */
static bool cpu_run(const struct plan *plan, struct session *session, bool timed,
                    struct outcome *outcome)
{
    struct worker *worker = &session->link.worker;
    struct worker_request request = {REQUEST_RUN, plan->asked, .announce = !timed,
                                     .run.with_transfers = true};
    enum worker_status status = worker_pause(worker);
    if (status == WORKER_OK) {
        problem_draw(&outcome->problem, session->arena.memory);
        status = worker_confirm_still(worker);
    }
    /* Only a timing has the cores to itself. Other work must be free to move to an idle one. */
    bool spread = status == WORKER_OK && timed && threads_spread(worker->pid);
    if (status == WORKER_OK)
        status = session_send(session, &request, NULL);
    if (status == WORKER_OK)
        status = worker_pause(worker);
    outcome->seconds = clock_seconds() - session->task_start;
    if (status == WORKER_OK)
        status = worker_confirm_still(worker);
    if (status == WORKER_OK && spread && !threads_release(worker->pid))
        status = worker_call_failed(worker, "cannot give the worker its cores back");
    return session_judge(session, status, outcome);
}

static bool gpu_transfer(struct session *session, enum transfer direction, struct outcome *outcome)
{
    return session_ask(session, &(struct worker_request){REQUEST_TRANSFER, .direction = direction},
                       NULL, outcome);
}

/* Transfers use the copy engines, so only the run itself needs the lock. */
static bool gpu_run(const struct plan *plan, struct session *session, bool timed,
                    struct outcome *outcome)
{
    struct worker_request request = {REQUEST_RUN, plan->asked, .run.with_run_up = timed};
    bool alone = timed || shape_volume(plan->asked) > SHARED_VOLUME_MOST;
    problem_draw(&outcome->problem, session->arena.memory);
    if (!gpu_transfer(session, TRANSFER_TO_DEVICE, outcome) ||
        !session_ask_holding(session, &request, alone ? HOLD_EXCLUSIVE : HOLD_SHARED, outcome))
        return false;
    double ours = outcome->seconds, theirs = (double)session->link.reply.nanoseconds * 1e-9;
    if (theirs > 0 && theirs <= ours && ours <= theirs * EVENT_SLACK_FACTOR + EVENT_SLACK_SECONDS)
        outcome->seconds = theirs;
    return gpu_transfer(session, TRANSFER_FROM_DEVICE, outcome);
}

bool plan_execute(const struct plan *plan, struct session *session, bool timed,
                  struct outcome *outcome)
{
    for (size_t i = 0; i < plan->step_count; i++)
        if (!limits_check(&plan->steps[i], &session->opened.limits, outcome))
            return false;
    buffer_clear(&session->link.worker.printed);
    return (access_is_cpu(session->setup.access) ? cpu_run : gpu_run)(plan, session, timed,
                                                                      outcome);
}
