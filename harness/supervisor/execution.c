/* One launch: new inputs, the run under the clock, and the check of what came back. */
#include "harness/base/process.h"
#include "harness/explain/diagnose.h"
#include "harness/process/placement.h"
#include "harness/supervisor/runner.h"

#include <math.h>

#define TRANSFER_SECONDS 120

/* A longer launch has a GPU to itself, so that sharing cannot push it past its limit. */
#define SHARED_VOLUME_MOST (1 << 27)

/* A GPU's own clock is believed unless ours, which also sees the messages, is far from it. */
#define EVENT_SLACK_SECONDS 0.03
#define EVENT_SLACK_FACTOR 1.25

/* PoCL aborts on too much local memory, so that cannot be left to the launch. */
static bool limits_check(const struct runner *runner, const struct geometry *geometry,
                         struct outcome *outcome)
{
    const size_t *local = geometry->local;
    const struct opened *device = &runner->opened;
    if ((double)local[0] * (double)local[1] * (double)local[2] > (double)device->work_group_size)
        return outcome_fail(
            outcome, VERDICT_LAUNCH_ERROR, FINDING_LAUNCH_REFUSED,
            "A work-group of %zu×%zu×%zu is more than the %zu work-items that this device "
            "allows. Make SGEMM_LOCAL smaller.",
            local[0], local[1], local[2], device->work_group_size);
    if (runner->signature.local_memory_bytes > device->local_memory_bytes)
        return outcome_fail(
            outcome, VERDICT_LAUNCH_ERROR, FINDING_LAUNCH_REFUSED,
            "The kernel's __local arrays take %zu bytes, and this device has %zu. Make "
            "the tiles smaller.",
            runner->signature.local_memory_bytes, device->local_memory_bytes);
    return true;
}

static void inputs_draw(struct runner *runner, const struct launch *launch)
{
    struct rig *rig = runner->rig;
    runner->problem = (struct problem){runner->padded, launch->shape, launch->style,
                                       .c_zero = rig->assignment->c_starts == C_STARTS_ZERO};
    rig_choose_keys(rig, &runner->problem);
    problem_draw(&runner->problem, runner->arena.memory);
    buffer_clear(&runner->worker.printed);
}

/* The kernel is native code in the worker, so the worker is stopped from before the inputs appear
 * until the clock starts, and again before the clock stops. */
static bool cpu_run(struct runner *runner, const struct launch *launch, struct request *request,
                    struct outcome *outcome)
{
    struct worker *worker = &runner->worker;
    const struct limits *limits = &runner->rig->assignment->limits;
    request->run.with_transfers = true;
    /* What PoCL compiles at a first launch is charged to the build's limit, not the launch's. */
    request->run.announce = !launch->timed;
    enum link_status status = worker_pause(worker);
    if (status == LINK_OK) {
        inputs_draw(runner, launch);
        status = worker_confirm_still(worker);
    }
    /* Only a timing has the cores to itself. Other work must be free to move to an idle one. */
    bool spread = status == LINK_OK && launch->timed && threads_spread(worker->pid);
    double start = clock_seconds();
    if (status == LINK_OK)
        status = worker_ask(worker, request, NULL,
                            request->run.announce ? limits->build_seconds : limits->launch_seconds);
    if (status == LINK_TIMED_OUT && request->run.announce)
        return runner_judge_reply(runner, status, REQUEST_BUILD, outcome);
    if (status == LINK_OK && request->run.announce && worker->reply.status == REPLY_STARTED) {
        start = clock_seconds();
        status = worker_await(worker, limits->launch_seconds);
    }
    if (status == LINK_OK)
        status = worker_pause(worker);
    outcome->seconds = clock_seconds() - start;
    if (status == LINK_OK)
        status = worker_confirm_still(worker);
    struct error error;
    if (status == LINK_OK && spread && !threads_release(worker->pid)) {
        error_errno(&error, "cannot give the worker its cores back");
        return outcome_blame_machine(outcome, &error);
    }
    return runner_judge_reply(runner, status, REQUEST_RUN, outcome);
}

static bool gpu_transfer(struct runner *runner, enum request_kind kind, struct outcome *outcome)
{
    enum link_status status =
        worker_ask(&runner->worker, &(struct request){.kind = kind}, NULL, TRANSFER_SECONDS);
    return runner_judge_reply(runner, status, kind, outcome);
}

/* Transfers use the copy engines, so only the run itself needs the lock. */
static bool gpu_run(struct runner *runner, const struct launch *launch, struct request *request,
                    struct outcome *outcome)
{
    struct rig *rig = runner->rig;
    struct error error;
    request->run.with_run_up = launch->timed;
    inputs_draw(runner, launch);
    if (!gpu_transfer(runner, REQUEST_LOAD, outcome))
        return false;
    if (!rig_hold(rig, DEVICE_GPU,
                  launch->timed || shape_volume(launch->shape) > SHARED_VOLUME_MOST ? HOLD_EXCLUSIVE
                                                                                    : HOLD_SHARED,
                  &error))
        return outcome_blame_machine(outcome, &error);
    double start = clock_seconds();
    enum link_status status =
        worker_ask(&runner->worker, request, NULL, rig->assignment->limits.launch_seconds);
    double ours = clock_seconds() - start;
    double theirs = (double)runner->worker.reply.nanoseconds * 1e-9;
    bool believable =
        theirs > 0 && theirs <= ours && ours <= theirs * EVENT_SLACK_FACTOR + EVENT_SLACK_SECONDS;
    outcome->seconds = believable ? theirs : ours;
    bool ran = runner_judge_reply(runner, status, REQUEST_RUN, outcome);
    if (!rig_hold(rig, DEVICE_GPU, HOLD_NOTHING, &error))
        return outcome_blame_machine(outcome, &error);
    return ran && gpu_transfer(runner, REQUEST_FETCH, outcome);
}

static bool simulator_run(struct runner *runner, const struct launch *launch,
                          struct request *request, struct outcome *outcome)
{
    request->run.with_transfers = true;
    request->run.quick = launch->quick;
    inputs_draw(runner, launch);
    buffer_clear(&runner->worker.said);
    enum link_status status =
        worker_ask(&runner->worker, request, NULL, runner->rig->assignment->limits.inspect_seconds);
    return runner_judge_reply(runner, status, REQUEST_RUN, outcome);
}

static bool damage_blame(const struct problem *problem, struct damage damage,
                         struct outcome *outcome)
{
    char name = "ABC"[damage.matrix];
    struct short_text shape = shape_shown(problem->used);
    if (damage.inside)
        return outcome_fail(outcome, VERDICT_MEMORY_ERROR, FINDING_INPUT_CHANGED,
                            "At %s (M×N×K) the kernel changed its input: %c[%lld].", shape.text,
                            name, damage.index);
    return outcome_fail(outcome, VERDICT_MEMORY_ERROR, FINDING_STRAY_WRITE,
                        "At %s (M×N×K) the kernel wrote to %c[%lld], %s of %c.", shape.text, name,
                        damage.index, damage.index < 0 ? "before the start" : "past the end", name);
}

static bool output_check(const struct runner *runner, struct outcome *outcome)
{
    const struct problem *problem = &runner->problem;
    const struct mismatch *worst = &outcome->worst;
    double limit = runner->rig->assignment->tolerance;
    struct damage damage;
    struct error error;
    if (problem_find_damage(problem, &damage))
        return damage_blame(problem, damage, outcome);
    if (!verify_product(problem, &outcome->worst, &error))
        return outcome_blame_machine(outcome, &error);
    if (worst->units <= limit)
        return true;
    if (!problem->c_zero && cell_is_unwritten(problem, worst->row, worst->column))
        return outcome_fail(
            outcome, VERDICT_WRONG_ANSWER, FINDING_WRONG_ANSWER,
            "C[%d][%d] still holds the garbage that it started with, and should be %.8g.",
            worst->row, worst->column, worst->expected);
    char excess[64] = "";
    if (isfinite(worst->units))
        text_format(excess, sizeof excess, ", %.3g times the error allowed", worst->units / limit);
    return outcome_fail(outcome, VERDICT_WRONG_ANSWER, FINDING_WRONG_ANSWER,
                        "C[%d][%d] is %.8g and should be %.8g%s.", worst->row, worst->column,
                        isnan(worst->found) ? NAN : worst->found, worst->expected, excess);
}

bool runner_launch(struct runner *runner, const struct launch *launch, struct outcome *outcome)
{
    const struct rig *rig = runner->rig;
    if (!runner_prepare(runner, launch->shape, outcome))
        return false;
    struct plan plan = runner->plan;
    if (rig->has_rule && !(plan.has_local && plan.has_global))
        launch_rule_apply(&rig->rule, runner->padded, &plan);
    struct request request = {REQUEST_RUN,
                              .run.geometry = launch->geometry ? *launch->geometry : plan.geometry};
    runner->geometry = request.run.geometry;
    if (runner_is_simulated(runner))
        return simulator_run(runner, launch, &request, outcome);
    return limits_check(runner, &request.run.geometry, outcome) &&
           (rig_is_cpu(rig) ? cpu_run : gpu_run)(runner, launch, &request, outcome) &&
           output_check(runner, outcome);
}
