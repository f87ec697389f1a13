/* The whole class as text for staff, safe for a terminal, and as JSON. */
#pragma once

#include "grader/score/gradebook.h"

void standings_write(const struct gradebook *book, struct buffer *out);
bool standings_write_json(const struct gradebook *book, struct buffer *out, struct error *error);

/* How many got each verdict, and who needs a look. */
void standings_write_summary(const struct gradebook *book, struct buffer *out);

/* Who has another score, verdict, rank or speed in `after`. */
void standings_write_changes(const struct gradebook *before, const struct gradebook *after,
                             struct buffer *out);
