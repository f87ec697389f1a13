/* A running worker, as its supervisor holds it. No call here waits without a bound or keeps output
 * without a cap, and whatever goes wrong, the worker has been killed by the time that is reported.
 */
#ifndef PROCESS_WORKER_LINK_H
#define PROCESS_WORKER_LINK_H

#include "harness/process/keeper.h"
#include "harness/worker/protocol.h"

enum link_status {
    LINK_OK,
    LINK_TIMED_OUT,
    LINK_CRASHED, /* it died, broke a cap or spoke nonsense */
    LINK_FAILED,  /* the machine's fault */
};

struct worker_setup {
    const struct keeper *keeper;
    const char *folder_name; /* within the scratch folder; kept from one worker to the next */
    const char *oclgrind;    /* the program to run it under, or NULL */
    int arena;               /* a descriptor, or -1 */
    size_t memory_bytes;
};

struct worker {
    pid_t pid; /* 0 if none is running */
    struct worker_setup setup;
    char folder[PATH_SIZE];
    int requests, replies, output, messages;
    bool paused;
    double next_census;
    struct buffer unsent;
    struct reply reply;
    struct buffer payload;
    struct buffer printed; /* its standard output: the kernel's printf */
    struct buffer said;    /* its standard error: the driver, or Oclgrind's log */
    /* If set, asked now and then whether `said` makes further waiting pointless: a time-out. */
    bool (*said_enough)(void *context);
    void *context;
    struct error why; /* of any status but LINK_OK */
};

void worker_init(struct worker *worker, struct worker_setup setup);
void worker_free(struct worker *worker);

enum link_status worker_start(struct worker *worker);
void worker_kill(struct worker *worker);

/* Sends a request, waking the worker if it is paused, and waits for a reply. `text` may be NULL. */
enum link_status worker_ask(struct worker *worker, const struct request *request,
                            const struct buffer *text, double seconds);

/* Waits for the reply that follows REPLY_STARTED. */
enum link_status worker_await(struct worker *worker, double seconds);

/* Returns once every thread of the worker has stopped. */
enum link_status worker_pause(struct worker *worker);

/* Checks that a paused worker has not stirred since, and has left no other process behind. */
enum link_status worker_confirm_still(struct worker *worker);

#endif
