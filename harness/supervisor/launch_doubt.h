/* Finds out whether a failure lies in the declared launch rather than in the kernel. */
#pragma once

#include "harness/supervisor/runner.h"

/* `launch` is the runner's latest, and `failure` its outcome. If the kernel passes it under the
 * launch that its source suggests, or a host function's with a slip undone, adds a finding that
 * shows both. Otherwise a wrong answer is launched again, as the trials overwrote its matrices;
 * they become NULL if it does not fail again. Fails only for lack of memory. */
bool launch_doubt(struct runner *runner, struct launch launch, struct outcome *failure,
                  struct result *result, struct error *error);
