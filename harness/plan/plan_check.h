/* The rules for every plan that host code describes, in whatever language. A broken one returns
 * false and writes the summary and the place of `fault`, which has its kind and shape already. */
#pragma once

#include "harness/plan/plan.h"

/* For use before that many steps are read. */
bool step_count_check(size_t count, const struct limits *limits, struct finding *fault);

/* The scratch is within its limit, and every copy and fill within buffers that it may write. */
bool plan_check(const struct plan *plan, const struct unit *unit, const struct limits *limits,
                struct finding *fault);
