/* Tells a fault of the machine from a fault of the submission, by a kernel that cannot be at fault.
 * A compiler that is short of memory dies or refuses just as it does for a bad file. */
#ifndef SUPERVISOR_MACHINE_CHECK_H
#define SUPERVISOR_MACHINE_CHECK_H

#include "harness/supervisor/session.h"

/* Builds and launches that kernel on a new worker, set up as `like` says but with room to spare. If
 * that fails, the error says how. */
bool machine_check(struct session_setup like, struct error *error);

/* Adds to a machine's fault the limits on this process that are likely to have caused it. */
void machine_limits_mention(struct error *error);

#endif
