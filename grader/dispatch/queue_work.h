/* `gemm-grader work`: feeds a batch from the server's queue, for as long as it is left running.
 *
 * Each job goes into the run folder as an attempt before it is measured, and its result goes there
 * before the server hears of it. So a worker that is killed loses nothing but time. Only the cases
 * that students may know of are measured. */
#pragma once

#include "grader/client/client.h"
#include "grader/measure/machine.h"

struct work_order {
    const char *run;
    const struct client *client;
    const char *board; /* NULL for the assignment's name */
    struct machine_request machine;
};

/* Succeeds once SIGINT, SIGTERM or SIGHUP has stopped it. */
bool queue_work(const struct work_order *order, struct error *error);
