/* Requests to a worker, and its replies, each within a time limit. A worker that does not reply
 * properly has been killed by the time that is reported. */
#pragma once

#include "harness/process/worker_process.h"
#include "harness/worker/protocol.h"

struct worker_link {
    struct worker worker;
    struct buffer unsent;
    struct worker_reply reply;
    struct buffer payload;
    /* If set, asked now and then whether further waiting is pointless, which is a time-out. */
    bool (*is_needless)(void *context);
    void *context;
    /* Time in which the worker had no core does not count, unless that is nearly all of it. */
    bool excuses_waiting;
    double seconds; /* that the latest request has been charged */
};

/* What a link that excuses waiting charges. `processor_seconds` is NAN where it is not known. */
double seconds_less_waiting(double passed, double processor_seconds);

void link_init(struct worker_link *link, struct worker_setup setup);
void link_free(struct worker_link *link);

/* Sends a request, waking the worker if it is paused, and waits for a reply. `attachment` holds the
 * request's `attachment_length` bytes. */
enum worker_status link_ask(struct worker_link *link, const struct worker_request *request,
                            const void *attachment, double seconds);

/* Waits for the reply that follows REPLY_STARTED. */
enum worker_status link_await(struct worker_link *link, double seconds);
