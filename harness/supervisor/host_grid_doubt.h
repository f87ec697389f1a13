/* Nothing is inferred for a host function, so when its plan fails, the usual slips in a global size
 * are undone in turn: its first two sizes are swapped, or it counts work-groups. */
#pragma once

#include "harness/supervisor/runner.h"

/* `launch` has just failed. Adds a finding if it passes with such a slip undone, on one line of the
 * host function or on all. Fails only for lack of memory. */
bool host_grids_doubt(struct runner *runner, struct launch launch, struct result *result,
                      struct error *error);
