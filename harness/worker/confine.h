/* Takes away from this process what a kernel has no use for. Call these before any thread starts:
 * Landlock binds only the calling thread and those that it goes on to create. */
#pragma once

#include "harness/base/error.h"

#include <stddef.h>

/* Limits on files, descriptors and core dumps, which every POSIX system can set. */
bool confine_resources(struct error *error);

/* Leaves the system's libraries to read, the current folder to write, and no way to reach the
 * network or another process. Applies what it can; returns whether that was everything, and
 * describes what is in force or what is lacking. */
bool confine_access(bool uses_gpu, char *description, size_t size);

/* The Linux parts of confine_access. Elsewhere they fail. */
bool confine_privileges(struct error *error);
bool confine_files(bool uses_gpu, struct error *error);
bool confine_calls(bool uses_gpu, struct error *error);
