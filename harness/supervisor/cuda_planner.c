#include "harness/supervisor/cuda_planner.h"

#include "harness/plan/cuda_plan.h"

static bool plan_record(struct planner *planner, struct build *build, struct session *session,
                        struct shape shape, struct outcome *outcome)
{
    struct worker_request request = {REQUEST_RECORD, shape, .announce = true};
    const struct buffer *payload = &session->link.payload;
    if (!build_ensure(build, session, shape, UNIT_FOR_DEVICE, outcome) ||
        !session_ask(session, &request, NULL, outcome))
        return false;
    if (payload->length != sizeof(struct cuda_record))
        return outcome_fail(outcome, VERDICT_CRASHED, FINDING_CRASH,
                            "The host code damaged the harness's messages.");
    if (cuda_plan_read((const void *)payload->data, shape, &build->unit,
                       &planner->assignment->limits, &planner->plan, &outcome->finding))
        return true;
    outcome->verdict = VERDICT_LAUNCH_ERROR;
    return false;
}

bool cuda_plan_make(struct planner *planner, struct build *build, struct session *session,
                    struct shape shape, struct outcome *outcome)
{
    planner->by_host = true;
    if (!plan_record(planner, build, session, shape, outcome))
        return false;
    /* Making room replaces the worker, and a plan may hold an address in the old one's code. */
    session_make_room(session, layout_of_plan(&planner->plan).size);
    return session_has(session, build->generation) ||
           plan_record(planner, build, session, shape, outcome);
}
