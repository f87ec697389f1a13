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
            "allows. Make %s smaller.",
            local[0], local[1], local[2], device->work_group_size,
            step->line ? "it" : "SGEMM_LOCAL");
    for (int i = 0; i < 3; i++)
        if (local[i] > device->work_group_sides[i])
            return outcome_fail(outcome, VERDICT_LAUNCH_ERROR, FINDING_LAUNCH_REFUSED,
                                "A work-group has %zu work-items in dimension %d, where this "
                                "device allows %zu.",
                                local[i], i, device->work_group_sides[i]);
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
static bool cpu_load(struct session *session, struct outcome *outcome)
{
    struct worker *worker = &session->link.worker;
    enum worker_status status = worker_pause(worker);
    if (status == WORKER_OK) {
        problem_draw(&outcome->problem, session->arena.memory);
        status = worker_confirm_still(worker);
    }
    return status == WORKER_OK || session_judge(session, status, outcome);
}

static bool cpu_run(struct session *session, struct worker_request request, bool timed,
                    struct outcome *outcome)
{
    struct worker *worker = &session->link.worker;
    request.announce = !timed;
    /* Only a timing has the cores to itself. Other work must be free to move to an idle one. */
    bool spread = timed && threads_spread(worker->pid);
    enum worker_status status = session_send(session, &request, NULL);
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
    struct worker_request request = {REQUEST_TRANSFER, .direction = direction};
    return session_ask(session, &request, NULL, outcome);
}

static bool gpu_load(struct session *session, struct outcome *outcome)
{
    problem_draw(&outcome->problem, session->arena.memory);
    return gpu_transfer(session, TRANSFER_TO_DEVICE, outcome);
}

/* Transfers use the copy engines, so they are requests of their own, made without the lock. */
static bool gpu_run(struct session *session, struct worker_request request, bool timed,
                    struct outcome *outcome)
{
    bool fetches = request.run.fetches;
    bool alone = timed || shape_volume(request.shape) > SHARED_VOLUME_MOST;
    request.run.loads = request.run.fetches = false;
    request.run.with_run_up = timed;
    if (!session_ask_holding(session, &request, alone ? HOLD_EXCLUSIVE : HOLD_SHARED, outcome))
        return false;
    double ours = outcome->seconds, theirs = (double)session->link.reply.nanoseconds * 1e-9;
    if (theirs > 0 && theirs <= ours && ours <= theirs * EVENT_SLACK_FACTOR + EVENT_SLACK_SECONDS)
        outcome->seconds = theirs;
    return !fetches || gpu_transfer(session, TRANSFER_FROM_DEVICE, outcome);
}

bool plan_execute(const struct plan *plan, struct session *session, struct execution *execution,
                  struct outcome *outcome)
{
    bool on_cpu = access_is_cpu(session->setup.access);
    size_t count = execution->step_count, together = execution->timed ? count : 1;
    for (size_t i = 0; i < count; i++) {
        execution->failed_step = i;
        if (!limits_check(&plan->steps[i], &session->opened.limits, outcome))
            return false;
    }
    execution->failed_step = count;
    buffer_clear(&session->link.worker.printed);
    if (!(on_cpu ? cpu_load : gpu_load)(session, outcome))
        return false;
    double seconds = 0;
    for (size_t first = 0; first < count; first += together) {
        struct worker_request request = {
            REQUEST_RUN, plan->asked,
            .run = {first, together, .loads = first == 0, .fetches = first + together == count}};
        execution->failed_step = together == 1 ? first : count;
        if (!(on_cpu ? cpu_run : gpu_run)(session, request, execution->timed, outcome))
            return false;
        seconds += outcome->seconds;
        /* The limit is for the whole plan. */
        if (first > 0 && seconds > session->setup.limits->launch_seconds)
            return session_time_out(session, plan->asked, outcome);
    }
    outcome->seconds = seconds;
    return true;
}
