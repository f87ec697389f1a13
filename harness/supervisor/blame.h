/* Whose fault it is when a request to a worker fails, and how to say so. */
#pragma once

#include "harness/check/outcome.h"
#include "harness/process/worker_link.h"

/* What a worker was doing. */
struct worker_task {
    enum request_kind kind;
    struct shape shape;
    double limit; /* in seconds */
};

/* Turns a status other than WORKER_OK, or a reply other than REPLY_DONE, into a failed outcome.
 * Kills the worker unless it merely refused. */
void failure_blame(struct worker_link *link, enum worker_status status,
                   const struct worker_task *task, struct outcome *outcome);
