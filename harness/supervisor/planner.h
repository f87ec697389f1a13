/* Asks the built submission how it wants to be launched at one shape, and makes that a plan. */
#pragma once

#include "harness/plan/rule.h"
#include "harness/supervisor/build.h"

struct planner {
    bool allow_padding;
    bool has_rule; /* once the launch has been inferred */
    struct launch_rule rule;

    /* These are of the latest shape. */
    struct declaration declaration;
    struct signature signature;
    struct plan plan;
    struct buffer detail; /* of a finding */
};

void planner_init(struct planner *planner, const struct assignment *assignment);
void planner_free(struct planner *planner);

/* Builds as often as it must, and fills `plan`. */
bool planner_plan(struct planner *planner, struct build *build, struct session *session,
                  struct shape shape, struct outcome *outcome);

/* Whether the latest plan cannot be launched until a rule has been inferred. */
bool planner_lacks_rule(const struct planner *planner);
