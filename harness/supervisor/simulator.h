/* Carries out, under Oclgrind, a plan that was made for the real device. What Oclgrind saw is then
 * in the worker's log. */
#pragma once

#include "harness/supervisor/runner.h"

struct simulator {
    struct session session;
    struct build build;
    struct problem inputs; /* all but the shape */
};

/* It is confined as the runner's worker is, so start that first. `oclgrind` is the program. */
void simulator_init(struct simulator *simulator, const struct runner *runner, const char *oclgrind);
void simulator_free(struct simulator *simulator);

/* Builds the program, binds the plan, draws the inputs and empties the log. */
bool simulator_prepare(struct simulator *simulator, const struct plan *plan,
                       struct outcome *outcome);

/* Runs the prepared plan. With `quick`, only the first and the last work-group run. */
bool simulator_run(struct simulator *simulator, bool quick, struct outcome *outcome);
