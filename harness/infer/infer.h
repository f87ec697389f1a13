/* Finds the launch of a kernel that declares none, by trying likely ones. */
#pragma once

#include "harness/infer/guess.h"

#define TRIALS_MOST 24

enum trial_outcome {
    TRIAL_RIGHT,
    TRIAL_WRONG,
    TRIAL_STRAYED, /* it crashed, hit a guard zone or changed an input */
    TRIAL_REFUSED, /* the device would not launch it */
    TRIAL_TIMED_OUT,
    TRIAL_ABORTED, /* the machine failed: stop */
};

struct trial {
    enum trial_outcome outcome;
    double written_share, right_share; /* of C's cells; 0 after a crash */
};

struct inference {
    struct subject subject; /* a part of the launch that its declaration gives is kept */
    /* Launches the kernel once, on the subject's shape. */
    struct trial (*try_launch)(void *context, const struct geometry *geometry);
    void *context;
};

struct inferred {
    struct launch_rule rule; /* the likeliest, if none was right */
    bool right;
    struct launch_record record;
};

/* The shape to infer on: aligned, so that a kernel with no edge handling can be right, and with
 * three different sides. The odd one is for a fallback kernel, which the first would not select. */
extern const struct shape inference_shape, inference_odd_shape;

/* Fails only for lack of memory. */
bool launch_infer(const struct inference *inference, struct inferred *inferred,
                  struct error *error);
