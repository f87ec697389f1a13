/* Turns a failed case into findings that teach, by launching the kernel on other shapes. Both
 * functions fail only for lack of memory. */
#ifndef EXPLAIN_FAILURE_H
#define EXPLAIN_FAILURE_H

#include "harness/supervisor/runner.h"

/* Adds the smallest failing shape found, its map, and its cause if that can be proved. The failed
 * launch, whose outcome is `failure`, must be the runner's last. */
bool wrong_answer_explain(struct runner *runner, const struct outcome *failure,
                          struct result *result, struct error *error);

/* Adds which sizes the kernel is right for, if they follow a pattern that `failing` breaks. */
bool pattern_explain(struct runner *runner, struct shape failing, struct result *result,
                     struct error *error);

#endif
