/* Finds which step and which buffer of a host function's plan lie behind a failure, by launching
 * parts of the plan. These launches change no verdict. */
#pragma once

#include "harness/supervisor/runner.h"

/* If the failure, which is of this launch, is a write where none may be, names the step that makes
 * it. */
void damaging_step_name(struct runner *runner, struct launch launch, struct finding *failure);

/* Whether what the plan gives at this shape depends on scratch that no step had written. If so,
 * fills the finding. */
bool unwritten_scratch_find(struct runner *runner, struct shape shape, struct finding *finding);
