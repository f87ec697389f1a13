/* Has a worker carry a plan out on a real device, under the clock. */
#pragma once

#include "harness/supervisor/session.h"

/* Hands the plan to a worker that holds the program, and has room for the buffers. */
bool plan_bind(const struct plan *plan, struct session *session, struct outcome *outcome);

/* Runs the bound plan once on the outcome's problem, which it draws first, and sets the outcome's
 * seconds. The result is left in the arena, unchecked. */
bool plan_execute(const struct plan *plan, struct session *session, bool timed,
                  struct outcome *outcome);
