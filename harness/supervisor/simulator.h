/* Carries a plan out under an inspector. What Oclgrind saw is then in the worker's log; CUDA's
 * inspector fails the step instead. */
#pragma once

#include "harness/supervisor/runner.h"

struct simulator {
    const struct assignment *assignment;
    struct session_setup device; /* of the runner that it stands beside */
    struct session session;
    struct build build;
    struct problem inputs; /* of the prepared plan */
    double seconds;        /* that its steps have taken so far */
};

/* It is confined as the runner's worker is, so start that first. */
void simulator_init(struct simulator *simulator, const struct runner *runner,
                    const char *folder_name);
void simulator_free(struct simulator *simulator);

/* Shallow shapes are built with their loops rolled, which takes Oclgrind up to five times as long.
 */
bool shape_is_shallow(struct shape shape);

/* Only builds the program. */
bool simulator_build(struct simulator *simulator, struct shape shape, struct outcome *outcome);

/* Builds the program, binds the plan, draws the inputs and empties the log. */
bool simulator_prepare(struct simulator *simulator, const struct plan *plan,
                       struct outcome *outcome);

/* Runs one step of the prepared plan, which must still exist; take them in order. With `quick`,
 * only the first and the last work-group run, unless a later step may take indexes from this one.
 */
bool simulator_run(struct simulator *simulator, size_t step, bool quick, struct outcome *outcome);

/* Brings the buffers back into `inputs`. */
bool simulator_fetch(struct simulator *simulator, struct outcome *outcome);
