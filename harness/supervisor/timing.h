/* Times one case. */
#pragma once

#include "harness/supervisor/runner.h"

/* Fails with a time-out, and no launch at this shape, if smaller runs show that one would take far
 * too long. `best_rate` is the most multiply-adds a second seen so far, or 0. */
bool timing_predict(struct runner *runner, const struct launch *launch, double best_rate,
                    struct outcome *outcome);

/* After a warm-up by the caller, which took `first_seconds`: repeats the launch and fills the
 * case's speed. Every repeat is checked, and the first that fails is the outcome. */
bool timing_measure(struct runner *runner, struct launch launch, double first_seconds,
                    struct case_result *timed, struct outcome *outcome);

/* The same where the speed hardly matters. Other work may be running, and the two launches that
 * have checked the case count as repeats: one took `first_seconds`, and the other is the outcome.
 * Only a quick kernel gets more. */
bool timing_estimate(struct runner *runner, struct launch launch, double first_seconds,
                     struct case_result *timed, struct outcome *outcome);
