/* Finds the launch of a kernel that declares none, by trying likely ones. */
#ifndef LAUNCH_INFER_H
#define LAUNCH_INFER_H

#include "harness/launch/rule.h"
#include "harness/launch/signature.h"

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
    const struct source *source;
    const struct plan *plan; /* for inference_shape; a part that it declares is kept */
    const struct signature *signature;
    /* Launches the kernel once on inference_shape. */
    struct trial (*try_launch)(void *context, const struct geometry *geometry);
    void *context;
};

struct inferred {
    struct launch_rule rule; /* the likeliest, if none was right */
    bool right;
    struct launch_record record;
};

extern const struct shape inference_shape;

/* Fails only for lack of memory. */
bool launch_infer(const struct inference *inference, struct inferred *inferred,
                  struct error *error);

#endif
