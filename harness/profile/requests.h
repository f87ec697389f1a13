/* Turns the accesses of 32 work-items into the requests that their warp would make.
 *
 * Accesses by one site, for the same time since the same barrier, are one request. Within a run of
 * straight code the compiler then makes a repeated request only once, and joins neighbouring words
 * into one wide request where it can prove the alignment. */
#pragma once

#include "harness/profile/banks.h"
#include "harness/profile/compiler.h"

struct warp_request {
    const struct record_site *site;
    struct lanes lanes;
    unsigned buffer;
    unsigned bytes;    /* for each lane; 0 if another request has taken this one's place */
    unsigned aligned;  /* the widest that the compiler can prove this address to be aligned */
    unsigned provable; /* the widest that it could, whatever the source declared */
    uint32_t run;      /* of straight code */
    uint32_t guard;    /* as in EVENT_GUARD */
    uint32_t batch;    /* loads of one batch can be under way together */
    uint32_t products; /* that were made before it */
    double weight;
};

/* In the order that they are made. */
struct warp_requests {
    struct warp_request *list;
    size_t count, allocated;
};

/* The events of one warp. */
struct warp_events {
    const struct record_event *first, *end;
};

/* Replaces `requests` with the warp's, one for each word. */
bool requests_gather(const struct recording *record, const struct compiled *compiled,
                     struct warp_events warp, struct warp_requests *requests, struct error *error);

/* Drops repeats and joins words. `local_alignment` is assumed of every local array, if it is more
 * than the source declares. It may be done again, with another. */
bool requests_join(struct warp_requests *requests, unsigned local_alignment, struct error *error);

void requests_free(struct warp_requests *requests);
