/* What the queue shows, as the JSON of docs/api.md. Only reads.
 *
 * A student's sets `*view` to a tree for cJSON_Delete, or to NULL if the student has no such job.
 */
#pragma once

#include "grader/server/queue/queue.h"

/* One of a student's jobs: its place and likely wait, or its answer. "entry" is the name under
 * which to look for their rank on the board. */
bool view_job(const struct queue *queue, const struct link_holder *holder, const char *job,
              cJSON **view, struct error *error);

/* The job's files. */
bool view_job_source(const struct queue *queue, const struct link_holder *holder, const char *job,
                     cJSON **view, struct error *error);

/* The queue's rules for a student, and all their jobs. */
bool view_jobs(const struct queue *queue, const struct link_holder *holder, cJSON **view,
               struct error *error);

/* For staff: fills `view` with the workers, and the jobs that are running, waiting or set aside. */
bool view_queue(const struct queue *queue, cJSON *view, struct error *error);
