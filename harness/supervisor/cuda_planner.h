/* Has a CUDA file's host code recorded at one shape, and makes that a plan. */
#pragma once

#include "harness/supervisor/planner.h"

/* The plan names kernels as the session's present worker knows them. */
bool cuda_plan_make(struct planner *planner, struct build *build, struct session *session,
                    struct shape shape, struct outcome *outcome);
