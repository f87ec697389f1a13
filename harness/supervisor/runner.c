#include "harness/supervisor/runner.h"

#include "harness/supervisor/execution.h"

void runner_init(struct runner *runner, struct session_setup setup,
                 const struct assignment *assignment, const struct source *source, uint64_t seed)
{
    *runner = (struct runner){assignment, setup.access, .keys.seed = seed};
    session_init(&runner->session, setup);
    build_init(&runner->build, source);
    planner_init(&runner->planner, assignment);
}

void runner_free(struct runner *runner)
{
    session_free(&runner->session);
    build_free(&runner->build);
    planner_free(&runner->planner);
}

static bool plan_renew(struct runner *runner, const struct launch *launch, struct outcome *outcome)
{
    struct session *session = &runner->session;
    struct plan *plan = &runner->planner.plan;
    if (!planner_plan(&runner->planner, &runner->build, session, launch->shape, outcome))
        return false;
    for (size_t i = 0; launch->geometry && i <= launch->further_geometries; i++)
        plan->steps[i].geometry = launch->geometry[i];
    size_t size = layout_of_plan(plan).size;
    session_make_room(session, size);
    if (!build_ensure(&runner->build, session, plan->shape, UNIT_FOR_DEVICE, outcome))
        return false;
    /* A CPU's kernel works in the arena itself, and its time must not depend on getting these. */
    if (!access_is_cpu(runner->access))
        arena_gather(&session->arena, size);
    return plan_bind(plan, session, outcome);
}

static bool plan_ensure(struct runner *runner, const struct launch *launch, struct outcome *outcome)
{
    struct time_account *account = &runner->access->account;
    outcome_init(outcome);
    if (!launch->geometry && session_has(&runner->session, runner->bound_generation) &&
        shape_equal(launch->shape, runner->planner.plan.asked))
        return true;
    double *phase = account_enter(account, &account->spent.building);
    bool ok = plan_renew(runner, launch, outcome);
    runner->bound_generation = ok && !launch->geometry ? runner->session.generation : 0;
    account_enter(account, phase);
    return ok;
}

bool runner_prepare(struct runner *runner, struct shape shape, struct outcome *outcome)
{
    return plan_ensure(runner, &(struct launch){.shape = shape}, outcome);
}

void runner_set_rule(struct runner *runner, const struct launch_rule *rule)
{
    runner->planner.rule = *rule;
    runner->planner.has_rule = true;
    runner->bound_generation = 0;
}

bool runner_launch(struct runner *runner, const struct launch *launch, struct outcome *outcome)
{
    const struct plan *plan = &runner->planner.plan;
    if (!plan_ensure(runner, launch, outcome))
        return false;
    outcome->problem =
        (struct problem){plan->shape,   plan->asked,
                         launch->style, .c_zero = runner->assignment->c_starts == C_STARTS_ZERO,
                         .plan = plan,  .zeroed = launch->zeroed};
    keys_choose(&runner->keys, &outcome->problem);
    size_t steps =
        launch->step_count ? MIN_OF(launch->step_count, plan->step_count) : plan->step_count;
    struct execution execution = {steps, .timed = launch->timed};
    if (plan_execute(plan, &runner->session, &execution, outcome))
        return outcome_check_memory(outcome) &&
               (launch->step_count ||
                outcome_check_product(outcome, runner->assignment->tolerance));
    if (execution.failed_step < steps && outcome->verdict != VERDICT_SYSTEM_ERROR)
        finding_name_step(&outcome->finding, plan, execution.failed_step, &runner->build.unit);
    return false;
}
