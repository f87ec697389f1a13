/* Warns of what this device accepts and the course's GPU would not. */
#pragma once

#include "harness/plan/plan.h"

/* Whether a launch of the plan is past one of that GPU's limits. If so, fills the finding. */
bool plan_exceeds_course_gpu(const struct plan *plan, const struct unit *unit,
                             const struct assignment *assignment, struct finding *finding);

/* Adds a finding if the source's __constant arrays are too large. Fails only for lack of memory. */
bool constant_arrays_review(const struct source *source, const struct course_gpu *gpu,
                            struct result *result, struct error *error);
