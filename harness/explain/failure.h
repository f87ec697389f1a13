/* Turns a failed case into findings that teach, by launching the kernel on other shapes. Both
 * functions fail only for lack of memory. */
#pragma once

#include "harness/explain/probe.h"
#include "harness/model/result.h"

/* Adds the smallest failing shape found, its map, and its cause if that can be proved. The failed
 * launch, whose outcome is `failure`, must be the launcher's last. */
bool wrong_answer_explain(const struct launcher *launcher, const struct outcome *failure,
                          struct result *result, struct error *error);

/* Adds which sizes the kernel is right for, if they follow a pattern that `failing` breaks. */
bool pattern_explain(const struct launcher *launcher, struct shape failing, struct result *result,
                     struct error *error);
