/* What the source says that Oclgrind's log leaves out. */
#pragma once

#include "harness/source/unit.h"

/* If the operand at this place of the unit is one component of a vector, such as tile[i].z, returns
 * its number; else -1. */
int component_read_at(const struct unit *unit, long line, long column);

/* Places the finding at an asynchronous copy: one whose event no wait names, or else the first.
 * False if there is none. */
bool group_copy_locate(const struct unit *unit, struct finding *finding);
