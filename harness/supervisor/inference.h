/* Runs the trials by which an undeclared launch is inferred. */
#pragma once

#include "harness/supervisor/runner.h"

/* Sets the runner's rule and the result's launch, and adds a finding if no launch was right. */
bool inference_run(struct runner *runner, struct result *result, struct outcome *outcome);
