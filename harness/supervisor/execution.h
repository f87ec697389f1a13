/* Has a worker carry a plan out on a real device, under the clock. */
#pragma once

#include "harness/supervisor/session.h"

/* Hands the plan to a worker that holds the program, and has room for the buffers. */
bool plan_bind(const struct plan *plan, struct session *session, struct outcome *outcome);

struct execution {
    size_t step_count; /* the plan is carried out this far */
    /* Timed steps are sent together. Others go one by one, so that the driver's compiling is kept
     * apart from their time, and a failure has a step. */
    bool timed;
    size_t failed_step; /* set after a failure, to `step_count` if it is of no one step */
};

/* Runs the bound plan once on the outcome's problem, which it draws first, and sets the outcome's
 * seconds. The result is left in the arena, unchecked. */
bool plan_execute(const struct plan *plan, struct session *session, struct execution *execution,
                  struct outcome *outcome);
