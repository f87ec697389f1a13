/* Puts a gradebook's scores into the TA's own sheet, and changes nothing else in it. */
#pragma once

#include "grader/export/form.h"
#include "grader/score/gradebook.h"

/* Appends the filled sheet to `out`, and to `account` lines on what was and was not filled.
 * Scores are scaled to the sheet's maximum. A student with no score keeps the cell as it was. */
bool sheet_fill(const struct form *form, const struct gradebook *book, struct buffer *out,
                struct buffer *account, struct error *error);
