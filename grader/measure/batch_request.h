/* What a batch is asked to measure, and how it reports back. */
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
