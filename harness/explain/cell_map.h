/* Draws which cells of C are wrong. */
#pragma once

#include "harness/explain/diagnose.h"

/* Appends a titled map, in which a character stands for a block of cells if C is large. Appends
 * nothing if every mark would be the same, if C is too narrow to show a pattern, or if it is too
 * large to recompute. Fails only for lack of memory. */
bool cell_map_draw(const struct wrong_product *wrong, struct buffer *out, struct error *error);
