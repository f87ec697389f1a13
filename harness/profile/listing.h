/* The body of `make profile`: the source with its costs, the figures, a picture of the worst
 * access, and the steps. Each kernel is shown at the first shape that launches it. */
#pragma once

#include "harness/profile/assess.h"
#include "harness/source/unit.h"

/* Appends text that may hold the student's own bytes. `unit` is the text that was recorded. */
void profile_listing_write(const struct analysed_plans *plans, const struct unit *unit,
                           const struct gpu_model *gpu, const struct profile *profile,
                           struct buffer *out);
