/* Extra launches that only explain a failure. They change no verdict, and have a budget. */
#ifndef EXPLAIN_PROBE_H
#define EXPLAIN_PROBE_H

#include "harness/supervisor/runner.h"

struct prober {
    struct runner *runner;
    double deadline; /* on the rig's clock, less waiting */
    int launches_left;
    struct outcome outcome; /* of the last probe */
};

void prober_init(struct prober *prober, struct runner *runner);

/* VERDICT_SKIPPED once the budget has gone, or if the launch proves nothing. */
enum verdict probe_run(struct prober *prober, struct shape shape, enum input_style style);

/* The side along dimension 0 (M), 1 (N) or 2 (K). */
int *shape_side(struct shape *shape, int dimension);

#endif
