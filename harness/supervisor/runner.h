/* Launches the submission on the real device, and checks what comes back.
 *
 * A launch needs a worker (the session), a program in that worker (the build) and a plan for the
 * shape. The runner renews whichever is missing, so after any failure the next launch just works.
 */
#pragma once

#include "harness/check/keys.h"
#include "harness/supervisor/planner.h"

struct runner {
    const struct assignment *assignment;
    struct device_access *access;
    struct session session;
    struct build build;
    struct planner planner;
    unsigned bound_generation; /* of the worker that holds the planner's plan as it is, or 0 */
    struct key_source keys;
};

void runner_init(struct runner *runner, struct session_setup setup,
                 const struct assignment *assignment, const struct source *source, uint64_t seed);
void runner_free(struct runner *runner);

/* Goes as far as the plan for this shape, which is then `planner.plan`. */
bool runner_prepare(struct runner *runner, struct shape shape, struct outcome *outcome);

/* Makes every later plan take from this rule what its declaration leaves out. */
void runner_set_rule(struct runner *runner, const struct launch_rule *rule);

struct launch {
    struct shape shape;
    enum input_style style;
    const struct geometry *geometry; /* NULL, or one to use instead of the first step's */
    size_t further_geometries;       /* that follow it, for the steps after the first */
    bool timed;
    size_t step_count; /* if not 0, only so many steps run, and C is not judged */
    uint64_t zeroed;   /* as in struct problem */
};

/* Carries the plan out once, on new inputs. */
bool runner_launch(struct runner *runner, const struct launch *launch, struct outcome *outcome);
