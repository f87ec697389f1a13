/* What a student gets back. */
#pragma once

#include "grader/score/gradebook.h"

/* Appends the text to hand back to a student in any state: the report with hidden cases redacted,
 * the late rule, any override and the score. Needs a cap of FEEDBACK_LONGEST. */
#define FEEDBACK_LONGEST (272 * KIB)
bool gradebook_feedback(const struct gradebook *book, const struct grade *grade, struct buffer *out,
                        struct error *error);

/* Only the first part of that, which teammates share. */
bool gradebook_kernel_feedback(const struct gradebook *book, const struct grade *grade,
                               struct buffer *out, struct error *error);
