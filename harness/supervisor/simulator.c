#include "harness/supervisor/simulator.h"

#include "harness/supervisor/execution.h"

void simulator_init(struct simulator *simulator, const struct runner *runner, const char *oclgrind)
{
    struct session_setup setup = runner->session.setup;
    setup.folder_name = "simulator";
    setup.oclgrind = oclgrind;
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

bool simulator_prepare(struct simulator *simulator, const struct plan *plan,
                       struct outcome *outcome)
{
    struct session *session = &simulator->session;
    /* Rolled loops take Oclgrind up to five times as long, so only shallow shapes get them. */
    enum unit_purpose purpose =
        plan->shape.k < SHAPE_ALIGNMENT ? UNIT_FOR_OCLGRIND_ROLLED : UNIT_FOR_OCLGRIND;
    outcome_init(outcome);
    session_make_room(session, layout_of_plan(plan).size);
    if (!build_ensure(&simulator->build, session, plan->shape, purpose, outcome) ||
        !plan_bind(plan, session, outcome))
        return false;
    simulator->inputs.shape = plan->shape;
    simulator->inputs.used = plan->asked;
    simulator->inputs.plan = plan;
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
    return session_ask(&simulator->session, &request, NULL, outcome);
}

bool simulator_fetch(struct simulator *simulator, struct outcome *outcome)
{
    struct worker_request request = {REQUEST_RUN, simulator->inputs.used, .run = {.fetches = true}};
    return session_ask(&simulator->session, &request, NULL, outcome);
}
