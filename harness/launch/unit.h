/* The one text that a device's compiler is given: a prelude, the student's files with their
 * includes written out, and the planning kernel. It maps the compiler's lines back to theirs. */
#ifndef LAUNCH_UNIT_H
#define LAUNCH_UNIT_H

#include "harness/launch/source.h"

#define UNIT_LARGEST (4 * MIB)

enum unit_purpose {
    UNIT_FOR_DEVICE,
    UNIT_FOR_OCLGRIND
};

struct unit {
    const struct source *source;
    struct buffer text;
};

/* `shape` matters only if the source is built per shape. Free the unit whatever this returns;
 * freeing a zeroed one is harmless. */
bool unit_assemble(const struct source *source, struct shape shape, enum unit_purpose purpose,
                   struct unit *unit, struct error *error);
void unit_free(struct unit *unit);

/* Fills the finding's file, line and source from a line of the unit; false if the line is ours. */
bool unit_locate(const struct unit *unit, int line, struct finding *finding);

#endif
