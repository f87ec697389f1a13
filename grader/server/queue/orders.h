/* What staff can do to a queue. Every order is safe to repeat. */
#pragma once

#include "grader/server/queue/queue.h"

/* A paused queue still takes submissions, but gives workers none. */
bool queue_pause(const struct queue *queue, bool paused, struct error *error);

/* Each of these fails, as ERROR_INPUT, if the job is absent or past the order's reach. */

/* Makes a job wait again with all its tries, unless it is waiting or running. */
bool job_retry(const struct queue *queue, struct job_key job, struct error *error);

/* Takes a job out of the queue. If it was handed in, it is still an attempt. */
bool job_drop(const struct queue *queue, struct job_key job, struct error *error);
