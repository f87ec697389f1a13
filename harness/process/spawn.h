/* Executes this program afresh as a worker, with a clean environment, a session and a folder of its
 * own, and no descriptor but those given. */
#pragma once

#include "harness/base/file.h"
#include "harness/worker/protocol.h"

#include <sys/types.h>

/* Where a worker finds the programs that it runs. */
#define WORKER_PATH "/usr/bin:/bin"

/* Looks in a list of folders such as PATH, which may be NULL. Leaves "" if it is in none. */
bool program_find(const char *list, const char *name, char path[PATH_SIZE]);

/* Finds `oclgrind` on PATH. */
bool oclgrind_find(char path[PATH_SIZE]);

/* `descriptors` are lifted (see descriptors.h) and become the worker's 0, 1, 2...; -1 is /dev/null.
 * With `wrapper`, a program and its arguments that end with NULL, the worker runs under it. Returns
 * -1 on failure. */
pid_t worker_spawn(const char *folder, const char *const *wrapper,
                   const int descriptors[DESCRIPTOR_FIRST_FREE], struct error *error);
