/* The one ranking, shared by the commands and the server. */
#pragma once

#include "harness/model/result.h"

struct contender {
    const char *name;   /* unique; breaks ties in order, never in rank */
    struct speed speed; /* gflops is NAN for the unranked */
    void *record;       /* the caller's own */
    int rank;           /* from 1; 0 for the unranked */
};

/* Sorts best first, the unranked last, and sets each rank. An entry whose interval overlaps that
 * of the fastest of a group shares the group's rank; the next group's rank counts everyone above
 * it (1, 1, 3). All speeds must come from one device model. */
void rank_contenders(struct contender *contenders, size_t count);
