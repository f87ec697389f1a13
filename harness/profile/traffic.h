/* What a work-group's global requests ask of the memory beyond the first cache: how many bytes it
 * must send, and how often a warp stands waiting for them. */
#pragma once

#include "harness/profile/requests.h"

/* Starts zeroed. */
struct traffic {
    uint64_t *sectors; /* a hash set of those that the group has fetched */
    size_t sector_count;
    double warps;
    double first_bytes, later_bytes; /* read by the first warp, and by all the others */
    double written_bytes;
    double most_waits;     /* of any warp: at a barrier, the others wait for it */
    double most_registers; /* that one batch of loads takes up */
};

/* Adds a warp's joined requests. */
bool traffic_add(struct traffic *traffic, const struct warp_requests *requests,
                 struct error *error);

/* For an average warp of a group of this many, which need not all have been added. */
double traffic_read_bytes(const struct traffic *traffic, double warps);

void traffic_free(struct traffic *traffic);
