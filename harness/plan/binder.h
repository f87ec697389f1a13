/* Gives a kernel's arguments their values. This is what the launch macros (declared_launch.c) and a
 * host function (host.c) have in common. A function that returns false has filled the fault. */
#pragma once

#include "harness/plan/signature.h"

struct binder {
    const struct signature *signature;
    const struct source *source;
    struct finding *fault;
    struct buffer *detail;
    struct code *code; /* read only when it is needed */
};

/* Ends the binder. After a failure, gives the fault its detail. Returns `ok`. */
bool binder_finish(struct binder *binder, bool ok);

/* NULL if it cannot be read, and then the advice is only less exact. */
const struct code *binder_code(struct binder *binder);

/* The student's kernels, joined by commas. */
void binder_list_kernels(const struct binder *binder, char *names, size_t size);

/* Starts the step's arguments, if the harness can pass that many, and of those kinds. */
bool binder_start(struct binder *binder, struct step *step);

/* Each sets the step's argument at `place`. */
bool binder_give_buffer(struct binder *binder, struct step *step, size_t place, size_t buffer);
bool binder_give_scalar(struct binder *binder, struct step *step, size_t place,
                        struct scalar scalar);

bool binder_points_to_floats(struct binder *binder, size_t place);
