/* Grades as text for staff. Everything appended is safe for a terminal. */
#pragma once

#include "grader/score/gradebook.h"

/* Appends one student's score point by point, hidden cases and all. */
bool explain_grade(const struct gradebook *book, const struct grade *grade, struct buffer *out,
                   struct error *error);

/* Appends the steps from points to score: time, late rule, override. Fit for the student too. */
void explain_score(const struct gradebook *book, const struct grade *grade, struct buffer *out);

/* Appends the prediction and every piece of advice, or why there is none. */
void explain_profile(const struct profile *profile, struct buffer *out);
