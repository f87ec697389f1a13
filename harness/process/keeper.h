/* A small process that outlives the supervisor by a moment. However the supervisor ends, even by
 * SIGKILL, the keeper kills every worker's process group and removes the workers' folder. */
#pragma once

#include "harness/base/file.h"

#include <sys/types.h>

struct keeper {
    pid_t pid; /* 0 if none is running */
    int orders;
    char folder[PATH_SIZE];
};

/* Also makes the workers' folder. Call it while this process has one thread. */
bool keeper_start(struct keeper *keeper, struct error *error);

/* Returns once the folder is gone. */
void keeper_stop(struct keeper *keeper);

bool keeper_watch(const struct keeper *keeper, pid_t group, struct error *error);

/* Call this before reaping the group's leader, after which its number may be reused. */
bool keeper_forget(const struct keeper *keeper, pid_t group, struct error *error);
