/* Measures a list of sources, and adds each result to the run as soon as it exists. Cases
 * whose measurements still stand are not measured again, except for a proposal.
 *
 * A system error is tried again. So is a result whose repeats were far apart, and every timed
 * result of a period over which the reference kernel's speed drifted; if it drifts again, those
 * results are marked for review, or given up where another machine can take the work. */
#pragma once

#include "grader/measure/drift.h"
#include "grader/measure/machine.h"
#include "grader/store/results.h"

struct batch_item {
    struct hash source;
    const char *label; /* the id of a student who handed it in */
};

/* What a batch that nobody watches has to pass on about its machine's speed. */
struct speed_doubt {
    char cause[400];    /* "" if there is none */
    enum drift lasting; /* the drift for which it gave its results up */
};

/* An item that needs no more measuring, unless a drift is found later. */
struct settled_item {
    struct hash source;
    const char *problem; /* NULL unless it stays a system error */
    bool after_drift;    /* it has been settled before */
};

/* Whoever keeps a batch open and adds to it. */
struct batch_feeder {
    void *context;
    void (*on_wait)(void *context); /* several times a second, while the reference is timed */
    void (*on_settled)(void *context, const struct settled_item *item);
    double lull_seconds; /* with nothing to do, before the reference kernel is timed */
};

struct batch {
    const struct store *store;
    const struct grading_machine *machine;
    const char *assignment_path;
    bool public_only;                /* it leaves out the cases that students may not know of */
    enum standing standing;          /* for the results: counts, or proposed */
    enum standing baseline_standing; /* the baseline is measured if it has no such result */
    const GArray *items;             /* of struct batch_item */
    struct speed_doubt *doubt;       /* is filled in, unless it is NULL */
    bool yields_to_drift; /* a lasting drift discards the results that it touched, and fails */
    const struct batch_feeder *feeder; /* for batch_open, in place of `items` */
};

/* Succeeds even if some results stay system errors: the gradebook then shows them as ungraded. */
bool batch_measure(const struct batch *batch, struct error *error);

/* The same work, for a feeder who adds items as they come. NULL on failure. From here until
 * batch_close, signals are taken as in pool_open. */
struct batch_work *batch_open(const struct batch *batch, struct error *error);
void batch_close(struct batch_work *work);

/* Times the reference kernel, so that an unfit machine fails before it is given anybody's work. */
bool batch_check_machine(struct batch_work *work, struct error *error);

/* How many more items could start at once. */
int batch_room(const struct batch_work *work);

/* Copies the item. One that lacks no measurement is settled at once. */
bool batch_add(struct batch_work *work, const struct batch_item *item, struct error *error);

/* Starts what can start, and waits up to `seconds` for results. It takes longer when the reference
 * kernel is due. */
bool batch_advance(struct batch_work *work, double seconds, struct error *error);

/* Whether a failure came from a signal to stop. */
bool batch_was_stopped(const struct batch_work *work);
