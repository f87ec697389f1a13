/* Brings the queue's jobs into a run folder as attempts. Any number of processes may do so at once,
 * and beside a `grade`. */
#pragma once

#include "grader/api/worker_body.h"
#include "grader/client/client.h"
#include "grader/score/gradebook.h"

/* A worker collects at least this often, so that the run folder can tell that it is up to date. */
#define INBOX_COLLECTION_SECONDS 30

/* Adds a list of struct job. One that the run has already is left as it was. */
bool inbox_admit(const struct store *store, const GPtrArray *jobs, struct error *error);

struct collection {
    const struct client *client;
    const char *board;
    GHashTable *answered; /* gains the ids of those whose job needed no worker; may be NULL */
    struct job_key last;  /* is set to the newest job that the run then has */
    bool server_failed;   /* after a failure, says whether it was the server's */
};

/* Fetches every job that is an attempt whether or not a worker takes it, and that the run lacks. */
bool inbox_collect(const struct store *store, struct collection *collection, struct error *error);

/* Warns on standard error if the server may hold attempts that would change these grades. */
void inbox_warn(const struct gradebook *book);
