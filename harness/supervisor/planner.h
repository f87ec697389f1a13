/* Asks the built submission how it wants to be launched at one shape, and makes that a plan. */
#pragma once

#include "harness/plan/host.h"
#include "harness/plan/rule.h"
#include "harness/supervisor/build.h"

struct planner {
    const struct assignment *assignment;
    bool has_rule; /* once the launch has been inferred */
    struct launch_rule rule;

    /* These are of the latest shape. */
    bool by_host; /* a host function gave the plan, and not the declaration */
    struct host_record record;
    struct declaration declaration;
    struct signature signature; /* of the last kernel */
    struct plan plan;
    struct buffer detail; /* of a finding */
};

void planner_init(struct planner *planner, const struct assignment *assignment);
void planner_free(struct planner *planner);

/* Builds as often as it must, and fills `plan`. */
bool planner_plan(struct planner *planner, struct build *build, struct session *session,
                  struct shape shape, struct outcome *outcome);

/* What that does for OpenCL. */
bool opencl_plan_make(struct planner *planner, struct build *build, struct session *session,
                      struct shape shape, struct outcome *outcome);

/* Whether the latest plan cannot be launched until a rule has been inferred. */
bool planner_lacks_rule(const struct planner *planner);
