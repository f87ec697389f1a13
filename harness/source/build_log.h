/* What a compiler said, in the student's own files and lines. */
#pragma once

#include "harness/source/unit.h"

/* Adds findings: why the build failed (at least one) or, if it did not, the warnings that matter.
 * The log is untrusted. Fails only for lack of memory. */
bool build_log_explain(const struct unit *unit, const char *log, bool failed, struct result *result,
                       struct error *error);
