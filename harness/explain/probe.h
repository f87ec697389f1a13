/* Extra launches that only explain a failure. They change no verdict, and have a budget. */
#pragma once

#include "harness/check/outcome.h"

/* How the submission is launched. The supervisor supplies it. */
struct launcher {
    void (*launch)(void *context, struct shape shape, enum input_style style,
                   struct outcome *outcome);
    double (*clock)(void *context); /* seconds of work, which leave out waiting for the device */
    void *context;
    double tolerance;
};

struct prober {
    const struct launcher *launcher;
    double deadline; /* on the launcher's clock */
    int launches_left;
    struct outcome outcome; /* of the last probe */
};

void prober_init(struct prober *prober, const struct launcher *launcher);

/* VERDICT_SKIPPED once the budget has gone, or if the launch proves nothing. */
enum verdict probe_run(struct prober *prober, struct shape shape, enum input_style style);

/* The side along dimension 0 (M), 1 (N) or 2 (K). */
int *shape_side(struct shape *shape, int dimension);
