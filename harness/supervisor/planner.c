#include "harness/supervisor/planner.h"

void planner_init(struct planner *planner, const struct assignment *assignment)
{
    *planner = (struct planner){assignment->allow_padding,
                                .detail = buffer_with_cap(FINDING_DETAIL_LONGEST)};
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

static bool declaration_ask(struct planner *planner, struct build *build, struct session *session,
                            struct shape shape, struct outcome *outcome)
{
    struct plan_answer answer;
    struct worker_request request = {REQUEST_RECORD, shape, .announce = true};
    if (!build_ensure(build, session, shape, UNIT_FOR_DEVICE, outcome) ||
        !session_ask_holding(session, &request, HOLD_SHARED, outcome))
        return false;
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

bool planner_plan(struct planner *planner, struct build *build, struct session *session,
                  struct shape shape, struct outcome *outcome)
{
    struct declaration *declaration = &planner->declaration;
    struct plan *plan = &planner->plan;
    if (!declaration_ask(planner, build, session, shape, outcome))
        return false;
    if (declaration->has_pad && !planner->allow_padding)
        return outcome_fail(outcome, VERDICT_LAUNCH_ERROR, FINDING_PADDING_REFUSED,
                            "This assignment does not allow SGEMM_PAD. Remove it, and handle the "
                            "edges in the kernel.");
    struct shape pad = declaration->pad;
    struct shape padded = {rounded_up(shape.m, pad.m), rounded_up(shape.n, pad.n),
                           rounded_up(shape.k, pad.k)};
    if ((!shape_equal(padded, shape) &&
         !declaration_ask(planner, build, session, padded, outcome)) ||
        !signature_ask(session, declaration->kernel, shape, &planner->signature, outcome))
        return false;
    struct declaration whole = *declaration;
    if (planner->has_rule)
        launch_rule_apply(&planner->rule, padded, &whole);
    plan_init(plan, padded);
    plan->asked = shape;
    return signature_bind(&planner->signature, &whole, build->source,
                          &plan->steps[plan->step_count++], &outcome->finding, &planner->detail) ||
           launch_refuse(outcome);
}

bool planner_lacks_rule(const struct planner *planner)
{
    return !planner->has_rule &&
           !(planner->declaration.has_local && planner->declaration.has_global);
}
