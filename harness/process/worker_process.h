/* A worker as a process: starting, stopping and killing it, what it prints, and its caps.
 *
 * No call here waits without a bound or keeps output without a cap, and whatever goes wrong, the
 * worker has been killed by the time that is reported. */
#pragma once

#include "harness/process/keeper.h"

#define CENSUS_SECONDS 0.1

enum worker_status {
    WORKER_OK,
    WORKER_TIMED_OUT,
    WORKER_CRASHED, /* it died, broke a cap or sent nonsense */
    WORKER_FAILED,  /* the machine's fault */
};

struct worker_setup {
    const struct keeper *keeper;
    /* Within the keeper's folder, unless it is absolute. It is kept from one worker to the next. */
    const char *folder_name;
    const char *const *wrapper; /* as for worker_spawn, or NULL */
    int arena;                  /* a descriptor, or -1 */
    size_t memory_bytes;
};

struct worker {
    pid_t pid; /* 0 if none is running */
    struct worker_setup setup;
    char folder[PATH_SIZE];
    int requests, replies, output, messages; /* our ends of its pipes */
    bool paused;
    double next_census;
    struct buffer printed; /* its standard output: the kernel's printf */
    struct buffer log;     /* its standard error: the driver's messages, or Oclgrind's */
    struct error why;      /* of any status but WORKER_OK */
};

void worker_init(struct worker *worker, struct worker_setup setup);
void worker_free(struct worker *worker);

enum worker_status worker_start(struct worker *worker);
void worker_kill(struct worker *worker);

/* Lets it end by itself, so that a wrapper can finish its log, and then kills what is left. */
void worker_finish(struct worker *worker);

/* Returns once every thread of the worker has stopped. */
enum worker_status worker_pause(struct worker *worker);

/* Checks that a paused worker has not stirred since, and has left no other process behind. */
enum worker_status worker_confirm_still(struct worker *worker);

/* The processor time of all its threads so far, or NAN where the system does not tell. */
double worker_processor_seconds(const struct worker *worker);

/* Takes in what the worker has printed and logged. */
void worker_drain(struct worker *worker);

/* Ends the worker if it has died or passed a cap. */
enum worker_status worker_take_census(struct worker *worker);

/* These three kill the worker, set `why` (unless that is NULL), and return a failure. */
enum worker_status worker_end(struct worker *worker, enum worker_status status, const char *why);
enum worker_status worker_call_failed(struct worker *worker, const char *call);
enum worker_status worker_hung_up(struct worker *worker);
