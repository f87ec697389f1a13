/* Picks the kernel out of an attempt's files, with its launch.h and the headers that it includes.
 */
#ifndef INTAKE_SELECT_H
#define INTAKE_SELECT_H

#include "grader/intake/intake.h"
#include "grader/intake/unpack.h"

struct selection {
    GArray *files;      /* of struct attempt_file, in an attempt's order; empty with no kernel */
    const char *origin; /* the kernel's; it lives as long as the bundle */
    bool is_skeleton;
};

/* Adds to the bundle's notes, and may refuse it. Free the selection whether or not this succeeds.
 */
bool selection_make(struct bundle *bundle, struct selection *selection, struct error *error);
void selection_free(struct selection *selection);

#endif
