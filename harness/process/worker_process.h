/* What worker_link.c needs of worker_process.c. Others use worker_link.h. */
#ifndef PROCESS_WORKER_PROCESS_H
#define PROCESS_WORKER_PROCESS_H

#include "harness/process/worker_link.h"

#define CENSUS_SECONDS 0.1

/* Takes in what the worker has printed and said. */
void worker_drain(struct worker *worker);

/* Ends the worker if it has died or passed a cap. */
enum link_status worker_take_census(struct worker *worker);

/* These three kill the worker, set `why` (unless that is NULL), and return a failure. */
enum link_status worker_end(struct worker *worker, enum link_status status, const char *why);
enum link_status worker_call_failed(struct worker *worker, const char *call);
enum link_status worker_hung_up(struct worker *worker);

#endif
