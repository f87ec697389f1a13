/* What reading the source adds to a result. Both fail only for lack of memory. */
#pragma once

#include "harness/plan/signature.h"

/* Notes the traps that compile in silence, such as M under #if. */
bool source_review(const struct source *source, struct result *result, struct error *error);

/* Once the cases have their verdicts: flags a failure that may not be the student's, and
 * names a cause that only the source shows. */
bool outcome_review(const struct source *source, const char *kernel, struct result *result,
                    struct error *error);
