#include "harness/supervisor/simulator.h"

#include "harness/supervisor/execution.h"

void simulator_init(struct simulator *simulator, const struct runner *runner,
                    const char *folder_name)
{
    struct session_setup setup = runner->session.setup;
    simulator->assignment = runner->assignment;
    simulator->device = setup;
    setup.folder_name = folder_name;
    setup.role = SESSION_SIMULATOR;
    session_init(&simulator->session, setup);
    build_init(&simulator->build, runner->build.source);
    simulator->inputs = (struct problem){.c_zero = runner->assignment->c_starts == C_STARTS_ZERO,
                                         .input_key = key_derive(runner->keys.seed, 0)};
}

void simulator_free(struct simulator *simulator)
{
    session_free(&simulator->session);
    build_free(&simulator->build);
}

bool shape_is_shallow(struct shape shape)
{
    return shape.k < SHAPE_ALIGNMENT;
}

bool simulator_build(struct simulator *simulator, struct shape shape, struct outcome *outcome)
{
    outcome_init(outcome);
    return build_ensure(&simulator->build, &simulator->session, shape,
                        shape_is_shallow(shape) ? UNIT_FOR_OCLGRIND_ROLLED : UNIT_FOR_OCLGRIND,
                        outcome);
}

bool simulator_prepare(struct simulator *simulator, const struct plan *plan,
                       struct outcome *outcome)
{
    struct session *session = &simulator->session;
    session_make_room(session, layout_of_plan(plan).size);
    if (!simulator_build(simulator, plan->shape, outcome) || !plan_bind(plan, session, outcome))
        return false;
    simulator->inputs.shape = plan->shape;
    simulator->inputs.used = plan->asked;
    simulator->inputs.plan = plan;
    simulator->seconds = 0;
    problem_draw(&simulator->inputs, session->arena.memory);
    buffer_clear(&session->link.worker.log);
    return true;
}

/* A step that ran only in part would leave garbage in such a buffer, to be taken for a stray index.
 */
static bool passes_integers_on(const struct plan *plan, size_t step)
{
    for (size_t buffer = MATRIX_COUNT; buffer < plan->buffer_count; buffer++)
        for (size_t later = step + 1; later < plan->step_count; later++)
            if (plan->buffers[buffer].holds_integers && step_uses(&plan->steps[step], buffer) &&
                step_uses(&plan->steps[later], buffer))
                return true;
    return false;
}

bool simulator_run(struct simulator *simulator, size_t step, bool quick, struct outcome *outcome)
{
    const struct plan *plan = simulator->inputs.plan;
    struct worker_request request = {
        REQUEST_RUN, plan->asked,
        .run = {step, 1, .loads = step == 0, .quick = quick && !passes_integers_on(plan, step)}};
    struct session *session = &simulator->session;
    /* The limit is for the whole plan. */
    if (simulator->seconds > session->setup.limits->inspect_seconds)
        return session_time_out(session, plan->asked, outcome);
    /* A busy machine must not leave a case uninspected. */
    session->link.excuses_waiting = session->setup.role == SESSION_SIMULATOR;
    bool ok = session_ask(session, &request, NULL, outcome);
    session->link.excuses_waiting = false;
    simulator->seconds += session->link.seconds;
    return ok;
}

bool simulator_fetch(struct simulator *simulator, struct outcome *outcome)
{
    struct worker_request request = {REQUEST_RUN, simulator->inputs.used, .run = {.fetches = true}};
    return session_ask(&simulator->session, &request, NULL, outcome);
}
