/* Rewrites what Oclgrind would misjudge or refuse in a right kernel. No line moves. */
#pragma once

#include "harness/source/code.h"

/* Changes the student's part of the unit's text, which `code` is a reading of. Fails only for lack
 * of memory. */
bool unit_rewrite(struct unit *unit, const struct code *code, struct error *error);
