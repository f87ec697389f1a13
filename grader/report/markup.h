/* The pieces of HTML that the staff page is made of. */
#pragma once

#include "grader/report/histogram.h"
#include "harness/base/buffer.h"

/* Appends `before`, then anyone's `text` so that it stays text in an element or a quoted
 * attribute, then `after`. */
void markup_text(struct buffer *out, const char *before, const char *text, const char *after);

/* Two table cells: a bar as long as `part` is of `whole`, and the two numbers. */
void markup_share_cells(struct buffer *out, size_t part, size_t whole);

/* A column chart. `unit` names what its axis measures. */
void markup_histogram(struct buffer *out, const struct histogram *histogram, const char *unit);
