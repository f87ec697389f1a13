/* The staff's page about a run: one HTML file with no script, which loads nothing. It shows names,
 * scores and hidden cases, so it is not for students. */
#pragma once

#include "grader/report/figures.h"

#define STAFF_PAGE_LARGEST (256 * MIB)

/* `cards` is what cards_write gave. */
void staff_page_write(const struct class_figures *figures, const char *cards, struct buffer *out);
