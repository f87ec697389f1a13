/* Puts a gradebook's scores into the TA's own sheet, and changes nothing else in it. */
#pragma once

#include "grader/export/form.h"
#include "grader/export/site_score.h"

/* Appends the filled sheet to `out`, and to `account` lines on what was and was not filled.
 * `scale` says how the scores were scaled. A student with no score keeps the cell as it was. */
bool sheet_fill(const struct form *form, const struct gradebook *book, struct buffer *out,
                struct buffer *account, struct site_scale *scale, struct error *error);
