/* Which cores a CPU driver's threads run on during a timed launch.
 *
 * When a stopped worker wakes, Linux often queues two of its threads on one core and takes
 * milliseconds to part them. That would be charged to the kernel. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

/* If, besides its first thread, the process has exactly one for each core that we may use, holds
 * each to a core of its own. Returns whether it did; if not, the scheduler decides as usual. */
bool threads_spread(pid_t process);

/* Lets those threads use all of our cores again. Returns whether every one may. */
bool threads_release(pid_t process);
