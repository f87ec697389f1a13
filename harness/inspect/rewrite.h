/* Rewrites what Oclgrind would misjudge or refuse in a right kernel. No line moves. */
#ifndef INSPECT_REWRITE_H
#define INSPECT_REWRITE_H

#include "harness/source/unit.h"

/* Changes the student's part of the unit's text. Fails only for lack of memory. */
bool unit_rewrite(struct unit *unit, struct error *error);

#endif
