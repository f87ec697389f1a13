/* A runner up to the moment of launch: starting, building, planning and binding. */
#include "harness/supervisor/runner.h"

#include <math.h>
#include <string.h>

#define OPEN_SECONDS 120

void runner_init(struct runner *runner, struct rig *rig, const char *oclgrind)
{
    memset(runner, 0, sizeof *runner);
    runner->rig = rig;
    runner->build_log = buffer_with_cap(PAYLOAD_LARGEST);
    runner->detail = buffer_with_cap(FINDING_DETAIL_LONGEST);
    size_t memory = (size_t)rig->assignment->limits.memory_mib * MIB + rig->arena_size;
    worker_init(&runner->worker,
                (struct worker_setup){&rig->keeper, oclgrind ? "simulator" : "device", oclgrind, -1,
                                      memory});
}

void runner_free(struct runner *runner)
{
    worker_free(&runner->worker);
    arena_free(&runner->arena);
    unit_free(&runner->unit);
    buffer_free(&runner->build_log);
    buffer_free(&runner->detail);
}

void runner_forget(struct runner *runner)
{
    worker_kill(&runner->worker);
    runner->build = BUILD_NONE;
}

bool runner_is_simulated(const struct runner *runner)
{
    return runner->worker.setup.oclgrind != NULL;
}

/* For the requests that compile, or run only the planning kernel. */
static bool runner_ask(struct runner *runner, const struct request *request,
                       struct outcome *outcome)
{
    struct rig *rig = runner->rig;
    bool building = request->kind == REQUEST_BUILD;
    bool uses_device = !runner_is_simulated(runner) &&
                       (request->kind == REQUEST_OPEN || request->kind == REQUEST_PLAN);
    double seconds =
        request->kind == REQUEST_OPEN ? OPEN_SECONDS : rig->assignment->limits.build_seconds;
    struct error error;
    if (uses_device && !rig_hold(rig, DEVICE_GPU, HOLD_SHARED, &error))
        return outcome_blame_machine(outcome, &error);
    enum link_status status =
        worker_ask(&runner->worker, request, building ? &runner->unit.text : NULL, seconds);
    bool ok = runner_judge_reply(runner, status, request->kind, outcome);
    if (uses_device && !rig_hold(rig, DEVICE_GPU, HOLD_NOTHING, &error))
        return outcome_blame_machine(outcome, &error);
    return ok;
}

static bool reply_garbled(struct runner *runner, struct outcome *outcome)
{
    worker_kill(&runner->worker);
    return outcome_fail(outcome, VERDICT_CRASHED, FINDING_CRASH,
                        "The kernel damaged the harness's messages.");
}

bool runner_start(struct runner *runner, struct outcome *outcome)
{
    struct rig *rig = runner->rig;
    if (runner->worker.pid != 0)
        return true;
    runner->planned = false;
    if (runner->build == BUILD_READY)
        runner->build = BUILD_NONE;
    struct error error;
    if (!runner->arena.memory &&
        !arena_create(&runner->arena, rig->arena_size, rig->keeper.scratch, &error))
        return outcome_blame_machine(outcome, &error);
    runner->worker.setup.arena = runner->arena.descriptor;
    if (worker_start(&runner->worker) != LINK_OK)
        return outcome_blame_machine(outcome, &runner->worker.why);
    struct request request = {REQUEST_OPEN, .open = {rig->address, runner_is_simulated(runner),
                                                     rig->confine, rig->arena_size}};
    if (!runner_ask(runner, &request, outcome))
        return false;
    if (payload_read(&runner->worker.payload, &runner->opened, sizeof runner->opened) &&
        (runner->opened.confined || !rig->confined))
        return true;
    worker_kill(&runner->worker);
    return outcome_fail(outcome, VERDICT_SYSTEM_ERROR, FINDING_CRASH,
                        "a worker could not be confined: %s", runner->opened.confinement);
}

bool runner_start_confined(struct runner *runner, struct outcome *outcome)
{
    struct outcome confined;
    for (int tries = 0; tries < 2; tries++)
        if (runner_start(runner, &confined)) {
            runner->rig->confined = runner->opened.confined;
            return true;
        }
    runner->rig->confine = false;
    if (!runner_start(runner, outcome))
        return false;
    text_format(runner->opened.confinement, sizeof runner->opened.confinement,
                "the driver fails when confined (%s)", confined.finding.summary);
    return true;
}

/* Rolled loops take Oclgrind up to five times as long, so only shallow shapes get them. */
static enum unit_purpose purpose_of(const struct runner *runner, struct shape shape)
{
    if (!runner_is_simulated(runner))
        return UNIT_FOR_DEVICE;
    return shape.k < SHAPE_ALIGNMENT ? UNIT_FOR_OCLGRIND_ROLLED : UNIT_FOR_OCLGRIND;
}

static bool unit_serves(const struct runner *runner, struct shape shape)
{
    const struct unit *unit = &runner->unit;
    return (!runner->rig->source->per_shape || shape_equal(shape, unit->shape)) &&
           (!unit->asks_to_unroll || unit->purpose == purpose_of(runner, shape));
}

static bool unit_build(struct runner *runner, struct shape shape, struct outcome *outcome)
{
    struct error error;
    unit_free(&runner->unit);
    buffer_clear(&runner->build_log);
    if (!unit_assemble(runner->rig->source, shape, purpose_of(runner, shape), plan_frame,
                       &runner->unit, &error))
        return error.kind == ERROR_SUBMISSION
                   ? outcome_fail(outcome, VERDICT_BUILD_ERROR, FINDING_UNUSABLE_SOURCE, "%s",
                                  error.message)
                   : outcome_blame_machine(outcome, &error);
    struct request request = {REQUEST_BUILD, .unoptimised = runner->unoptimised};
    bool ok = runner_ask(runner, &request, outcome);
    if (runner->worker.pid != 0)
        buffer_add(&runner->build_log, buffer_text(&runner->worker.payload));
    return ok;
}

static bool runner_build(struct runner *runner, struct shape shape, struct outcome *outcome)
{
    bool same_text = unit_serves(runner, shape);
    if (runner->build == BUILD_FAILED && same_text) {
        *outcome = runner->build_failure;
        return false;
    }
    /* A second program would upset the numbers by which Oclgrind's log names the matrices. */
    if (!same_text && runner_is_simulated(runner))
        worker_kill(&runner->worker);
    if (!runner_start(runner, outcome))
        return false;
    if (runner->build == BUILD_READY && same_text)
        return true;
    bool ok = unit_build(runner, shape, outcome);
    runner->build = ok                                        ? BUILD_READY
                    : outcome->verdict == VERDICT_BUILD_ERROR ? BUILD_FAILED
                                                              : BUILD_NONE;
    runner->build_failure = *outcome;
    return ok;
}

static bool runner_plan(struct runner *runner, struct shape shape, struct outcome *outcome)
{
    struct plan_answer answer;
    if (!runner_build(runner, shape, outcome) ||
        !runner_ask(runner, &(struct request){REQUEST_PLAN, .shape = shape}, outcome))
        return false;
    if (!payload_read(&runner->worker.payload, &answer, sizeof answer))
        return reply_garbled(runner, outcome);
    if (plan_read(&answer, shape, &runner->plan, &outcome->finding))
        return true;
    outcome->verdict = VERDICT_LAUNCH_ERROR;
    return false;
}

static int rounded_up(int side, int multiple)
{
    return (side + multiple - 1) / multiple * multiple;
}

static bool runner_pad(struct runner *runner, struct outcome *outcome)
{
    struct shape asked = runner->asked;
    struct shape pad = runner->plan.pad;
    runner->padded = asked;
    if (!runner->plan.has_pad)
        return true;
    if (!runner->rig->assignment->allow_padding)
        return outcome_fail(outcome, VERDICT_LAUNCH_ERROR, FINDING_PADDING_REFUSED,
                            "This assignment does not allow SGEMM_PAD. Remove it, and handle the "
                            "edges in the kernel.");
    runner->padded = (struct shape){rounded_up(asked.m, pad.m), rounded_up(asked.n, pad.n),
                                    rounded_up(asked.k, pad.k)};
    if (layout_of(runner->padded).size > runner->rig->arena_size)
        return outcome_fail(outcome, VERDICT_LAUNCH_ERROR, FINDING_BAD_DECLARATION,
                            "SGEMM_PAD's multiples are too large; use at most 1024.");
    return shape_equal(runner->padded, asked) || runner_plan(runner, runner->padded, outcome);
}

static bool runner_bind(struct runner *runner, struct outcome *outcome)
{
    struct request request = {.kind = REQUEST_DESCRIBE};
    text_copy(request.kernel, sizeof request.kernel, runner->plan.kernel);
    if (!runner_ask(runner, &request, outcome))
        return false;
    if (!payload_read_signature(&runner->worker.payload, &runner->signature))
        return reply_garbled(runner, outcome);
    request = (struct request){REQUEST_BIND, .shape = runner->padded};
    buffer_clear(&runner->detail);
    if (signature_bind(&runner->signature, &runner->plan, runner->rig->source, &request.binding,
                       &outcome->finding, &runner->detail))
        return runner_ask(runner, &request, outcome);
    outcome->verdict = VERDICT_LAUNCH_ERROR;
    return false;
}

bool runner_prepare(struct runner *runner, struct shape shape, struct outcome *outcome)
{
    struct rig *rig = runner->rig;
    *outcome = (struct outcome){VERDICT_PASSED, .worst.units = NAN};
    if (runner->worker.pid != 0 && runner->planned && shape_equal(shape, runner->asked))
        return true;
    double *phase =
        rig_enter(rig, runner_is_simulated(runner) ? rig->phase : &rig->seconds.building);
    runner->asked = shape;
    runner->planned = runner_plan(runner, shape, outcome) && runner_pad(runner, outcome) &&
                      runner_bind(runner, outcome);
    rig_enter(rig, phase);
    return runner->planned;
}
