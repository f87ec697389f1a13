/* The whole class as text for staff, safe for a terminal, and as JSON. */
#pragma once

#include "grader/score/gradebook.h"

void standings_write(const struct gradebook *book, struct buffer *out);
bool standings_write_json(const struct gradebook *book, struct buffer *out, struct error *error);

/* How many got each verdict, and who needs a look. */
void standings_write_summary(const struct gradebook *book, struct buffer *out);

/* "-" for the unranked. */
struct short_text rank_shown(int rank);

/* A fault of the machine is no verdict on a kernel, so it is shown as "unmeasured". */
const char *verdict_shown(enum verdict verdict);
