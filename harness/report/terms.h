/* The course's own rules in words, for the handout and for the end of a student's report. */
#pragma once

#include "harness/base/text.h"
#include "harness/model/assignment.h"

/* Appends a list of what earns points, when work is due and what lateness costs. The assignment may
 * be the staff's or a handout's. The text is safe for a terminal. */
void terms_write(const struct assignment *assignment, struct buffer *out);

/* "60% of the baseline", or "2,000 GFLOP/s" unless `gflops` is NAN. */
struct short_text threshold_shown(double share, double gflops);
