#include "harness/supervisor/planner.h"

#include "harness/plan/declared_launch.h"
#include "harness/supervisor/language_support.h"

void planner_init(struct planner *planner, const struct assignment *assignment)
{
    *planner = (struct planner){assignment, .detail = buffer_with_cap(FINDING_DETAIL_LONGEST)};
}

void planner_free(struct planner *planner)
{
    buffer_free(&planner->detail);
}

static bool reply_garbled(struct session *session, struct outcome *outcome)
{
    worker_kill(&session->link.worker);
    return outcome_fail(outcome, VERDICT_CRASHED, FINDING_CRASH,
                        "The kernel damaged the harness's messages.");
}

/* For an outcome whose finding has been filled. */
static bool launch_refuse(struct outcome *outcome)
{
    outcome->verdict = VERDICT_LAUNCH_ERROR;
    return false;
}

static bool record_ask(struct planner *planner, struct build *build, struct session *session,
                       struct shape shape, struct outcome *outcome)
{
    struct plan_answer answer;
    struct worker_request request = {REQUEST_RECORD, shape, .announce = true};
    enum unit_purpose purpose =
        session->setup.role == SESSION_SIMULATOR ? UNIT_FOR_OCLGRIND : UNIT_FOR_DEVICE;
    if (!build_ensure(build, session, shape, purpose, outcome) ||
        !session_ask_holding(session, &request, HOLD_SHARED, outcome))
        return false;
    planner->by_host =
        payload_read(&session->link.payload, &planner->record, sizeof planner->record);
    if (planner->by_host)
        return true;
    if (!payload_read(&session->link.payload, &answer, sizeof answer))
        return reply_garbled(session, outcome);
    return declaration_read(&answer, shape, &planner->declaration, &outcome->finding) ||
           launch_refuse(outcome);
}

static bool signature_ask(struct session *session, const char *kernel, struct shape shape,
                          struct signature *signature, struct outcome *outcome)
{
    struct worker_request request = {REQUEST_DESCRIBE, .shape = shape};
    text_copy(request.kernel, sizeof request.kernel, kernel);
    return session_ask(session, &request, NULL, outcome) &&
           (payload_read_signature(&session->link.payload, signature) ||
            reply_garbled(session, outcome));
}

static int rounded_up(int side, int multiple)
{
    return (side + multiple - 1) / multiple * multiple;
}

static bool host_plan_make(struct planner *planner, const struct unit *unit,
                           struct session *session, struct shape shape, struct outcome *outcome)
{
    struct plan *plan = &planner->plan;
    if (!host_plan_read(&planner->record, shape, unit, &planner->assignment->limits, plan,
                        &outcome->finding))
        return launch_refuse(outcome);
    for (size_t i = 0; i < plan->step_count; i++) {
        if (plan->steps[i].kind != STEP_LAUNCH)
            continue;
        if (!signature_ask(session, plan->steps[i].kernel, shape, &planner->signature, outcome))
            return false;
        if (!host_launch_bind(&planner->record, i, &planner->signature, unit, plan,
                              &outcome->finding, &planner->detail))
            return launch_refuse(outcome);
    }
    return true;
}

static bool declared_plan_make(struct planner *planner, struct build *build,
                               struct session *session, struct shape shape, struct outcome *outcome)
{
    struct declaration *declaration = &planner->declaration;
    struct plan *plan = &planner->plan;
    if (declaration->has_pad && !planner->assignment->allow_padding)
        return outcome_fail(outcome, VERDICT_LAUNCH_ERROR, FINDING_PADDING_REFUSED,
                            "This assignment does not allow SGEMM_PAD. Remove it, and handle the "
                            "edges in the kernel.");
    struct shape pad = declaration->pad;
    struct shape padded = {rounded_up(shape.m, pad.m), rounded_up(shape.n, pad.n),
                           rounded_up(shape.k, pad.k)};
    if ((!shape_equal(padded, shape) && !record_ask(planner, build, session, padded, outcome)) ||
        !signature_ask(session, declaration->kernel, shape, &planner->signature, outcome))
        return false;
    struct declaration whole = *declaration;
    if (planner->has_rule)
        launch_rule_apply(&planner->rule, padded, &whole);
    plan_init(plan, padded);
    plan->asked = shape;
    return declared_launch_bind(&planner->signature, &whole, build->source,
                                &plan->steps[plan->step_count++], &outcome->finding,
                                &planner->detail) ||
           launch_refuse(outcome);
}

bool opencl_plan_make(struct planner *planner, struct build *build, struct session *session,
                      struct shape shape, struct outcome *outcome)
{
    return record_ask(planner, build, session, shape, outcome) &&
           (planner->by_host ? host_plan_make(planner, &build->unit, session, shape, outcome)
                             : declared_plan_make(planner, build, session, shape, outcome));
}

bool planner_plan(struct planner *planner, struct build *build, struct session *session,
                  struct shape shape, struct outcome *outcome)
{
    return support_of(build->source)->plan(planner, build, session, shape, outcome);
}

bool planner_lacks_rule(const struct planner *planner)
{
    return !planner->by_host && !planner->has_rule &&
           !(planner->declaration.has_local && planner->declaration.has_global);
}
