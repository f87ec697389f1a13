/* Makes a plan from what CUDA host code asked for, and holds it to a GPU's limits. */
#pragma once

#include "harness/plan/cuda_record.h"

/* Returns false, and fills `fault`, if the record cannot be carried out. */
bool cuda_plan_read(const struct cuda_record *record, struct shape shape, const struct unit *unit,
                    const struct limits *limits, struct plan *plan, struct finding *fault);
