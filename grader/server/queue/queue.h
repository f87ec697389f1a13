/* One board's queue, as it stands for the length of one request. docs/queue.md has its rules.
 *
 * A job is waiting, running, done, replaced, set-aside or dropped. arrival.h makes jobs, leases.h
 * lends them to workers, orders.h is staff's control, and job_views.h shows them. The functions
 * that write expect their caller to hold a transaction. */
#pragma once

#include "grader/api/worker_body.h"
#include "grader/server/db/database.h"

/* Now, in seconds since 1970, as all times here are. */
double queue_clock(void);

struct lease_rule {
    double seconds; /* a worker that is silent for so long loses its jobs */
    double since;   /* the server's start: silence before that was not the worker's fault */
};

struct queue {
    struct database *database;
    const char *board;
    struct lease_rule lease;
    double now;

    /* queue_load fills the rest. */
    bool exists;  /* the board does */
    int per_hour; /* 0 if the board has no queue */
    bool hands_in, paused;
    char edition[72], kernels[64]; /* as in struct board_queue */
};
bool queue_load(struct queue *queue, struct error *error);

/* A worker is alive if it was last seen after this. */
double queue_alive_after(const struct queue *queue);

/* The holder of a private link. */
struct link_holder {
    int64_t key;                  /* their row, or 0 if the link is wrong */
    struct timestamp due, cutoff; /* their own, or "" */
};
bool holder_find(struct database *database, const char *board, const char *link,
                 struct link_holder *holder, struct error *error);

/* What a student has sent in the last hour, of one kind. */
struct usage {
    int count;
    int wait_seconds; /* until they may send another; 0 if they may now */
};
enum usage_kind {
    USAGE_NEW_FILES,
    USAGE_REPEATS
};
bool holder_usage(const struct queue *queue, const struct link_holder *holder, enum usage_kind kind,
                  struct usage *usage, struct error *error);
