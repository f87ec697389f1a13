/* A worker's line to the server: the jobs that it holds there, and the calls that take and answer
 * them. The server may be away at any time, so a failed call is only noted on standard error, and
 * is made again later. False means that the worker must stop. */
#pragma once

#include "grader/dispatch/inbox.h"
#include "grader/dispatch/job_outcome.h"

struct queue_line {
    const struct store *store;
    struct collection inbox;
    struct worker_poll poll;
    GHashTable *seen;    /* as in struct student_selection */
    GPtrArray *jobs;     /* of struct held_job */
    bool class_is_stale; /* the whole class is to be uploaded */
    bool has_answered;   /* the server has, at least once */
    double lease_seconds;
    double polled, collected, resume; /* by clock_seconds; no call is made before `resume` */
    char complaint[1024];             /* the last one printed */
};

/* The client and the store must outlive the line. */
void line_open(struct queue_line *line, const struct client *client, const char *board,
               const struct store *store);

/* Gives back the jobs that are not answered, so that they need not wait for the lease to end. */
void line_close(struct queue_line *line);

/* Leases up to `wanted` jobs, adds them to the run, and appends them to `jobs`. */
bool line_take(struct queue_line *line, int wanted, struct error *error);

/* Renews the leases if that is due. It is for a worker that is busy with something else. */
void line_keep_alive(struct queue_line *line);

/* Brings the board up to date, and then answers the jobs that are measured. */
bool line_deliver(struct queue_line *line, struct error *error);

/* Whether any job is measured but not answered yet. */
bool line_has_answers(const struct queue_line *line);

/* Whether calls are put off after a failure. */
bool line_is_resting(const struct queue_line *line);
