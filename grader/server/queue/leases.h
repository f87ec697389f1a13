/* The workers' side of the queue. A running job is leased to one worker, whose every poll renews
 * the lease. Each call is safe to repeat. */
#pragma once

#include "grader/server/queue/queue.h"

/* Puts back the jobs of workers that have fallen silent. */
bool leases_expire(const struct queue *queue, struct error *error);

/* Fills `answer` with the "jobs" whose turn it is, and with the "newest" job of the inbox. `token`
 * is the name of the worker's. */
bool leases_poll(const struct queue *queue, const struct worker_poll *poll, const char *token,
                 cJSON *answer, struct error *error);

/* An answer is taken from any worker, since one that lost its lease still measured truly. A later
 * answer takes the place of an earlier one. */
bool leases_finish(const struct queue *queue, const struct job_outcome *outcome,
                   const cJSON *result, struct error *error);

/* The inbox is every job that is an attempt whether or not a worker takes it. Fills `answer` with
 * the next few "jobs" in it, starting afresh if `after` is none of this queue's, and with the
 * "newest". */
bool inbox_read(const struct queue *queue, struct job_key after, cJSON *answer,
                struct error *error);
