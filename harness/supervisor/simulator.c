#include "harness/supervisor/simulator.h"

#include "harness/supervisor/execution.h"

void simulator_init(struct simulator *simulator, const struct runner *runner, const char *oclgrind)
{
    struct session_setup setup = runner->session.setup;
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
    session_make_room(session, layout_of(plan->shape).size);
    if (!build_ensure(&simulator->build, session, plan->shape, purpose, outcome) ||
        !plan_bind(plan, session, outcome))
        return false;
    simulator->inputs.shape = plan->shape;
    simulator->inputs.used = plan->asked;
    problem_draw(&simulator->inputs, session->arena.memory);
    buffer_clear(&session->link.worker.log);
    return true;
}

bool simulator_run(struct simulator *simulator, bool quick, struct outcome *outcome)
{
    struct worker_request request = {REQUEST_RUN, simulator->inputs.used,
                                     .run = {.with_transfers = true, .quick = quick}};
    return session_ask(&simulator->session, &request, NULL, outcome);
}
