/* Tells a fault of the machine from a fault of the submission, by a kernel that cannot be at fault.
 * A compiler that is short of memory dies or refuses just as it does for a bad file. */
#pragma once

#include "harness/supervisor/session.h"

/* Builds and launches that kernel on the machine's first worker, which is confined if it can be.
 * Sets the setup's confinement and `opened` to what was possible, even if the kernel then fails. */
bool machine_works(struct session_setup *setup, struct opened *opened, struct error *error);

/* The same on a worker that is set up as `like` says, after a submission has failed. A real kernel
 * takes more memory to compile than ours, so the worker must also have some to spare. */
bool machine_check(struct session_setup like, struct error *error);

/* Opens the message of a machine's fault with the limit on this process's memory, if it has one. */
void memory_limit_mention(char *message, size_t size);
