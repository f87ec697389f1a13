/* Keeps watch on the machine during a batch, by timing the reference kernel now and then. Its first
 * time in a run is the mark that later ones are held against, and is the baseline too unless the
 * assignment states one. */
#pragma once

#include "grader/measure/drift.h"
#include "grader/measure/pool.h"
#include "grader/store/setups.h"

struct drift_watch {
    const struct setups *setups;
    struct pool *pool;
    struct result_key key;
    enum standing standing; /* of the mark */
    GPtrArray *files;       /* NULL if nothing is timed on this device */
    double mark;            /* in GFLOP/s */
    bool mark_is_new; /* it was measured in this batch, so nobody has been told a score by it */
    char doubt[400];  /* why the machine's speed is not what it should be, or "" */
};

/* Loads the mark of this standing, or measures it. End the watch whether or not this succeeds. */
bool watch_begin(struct drift_watch *watch, const struct setups *setups, struct pool *pool,
                 enum standing standing, struct error *error);
void watch_end(struct drift_watch *watch);

/* With the pool empty, says how the machine's speed compares with the mark. */
bool watch_check(struct drift_watch *watch, enum drift *drift, struct error *error);

/* Looks only once, and warns of nothing, so the pool need not be empty. Any drift that this shows
 * must be confirmed by watch_check. */
bool watch_glance(struct drift_watch *watch, enum drift *drift, struct error *error);
