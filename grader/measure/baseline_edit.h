/* Writes a baseline into the text of an assignment, leaving every other byte as it was. */
#ifndef MEASURE_BASELINE_EDIT_H
#define MEASURE_BASELINE_EDIT_H

#include "harness/model/assignment.h"

/* `text` is a valid assignment in UTF-8. The baseline takes the place of one for the same device,
 * or else is added. Fails if the outcome would not be a valid assignment. */
bool baseline_edit(const char *text, const struct baseline *baseline, struct buffer *out,
                   struct error *error);

#endif
