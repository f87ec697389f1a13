/* What a GPU's compiler would make of the recorded code: which loops it unrolls, which tests vanish
 * as it does, and which private arrays it cannot keep in registers. The thresholds are read off the
 * code that NVIDIA's compiler makes of the study's kernels. */
#pragma once

#include "harness/profile/record.h"

struct compiled_site {
    double runs, entries;  /* the most by any one work-item; only a loop has entries */
    double size;           /* a loop's instructions, over all its runs */
    unsigned unrolled;     /* how many trips of a loop become one; UNROLL_WHOLLY for all */
    unsigned alignment;    /* that the steps between the work-items' addresses leave provable */
    unsigned depth;        /* how many loops enclose it */
    bool runs_along_array; /* a loop whose counter is the index of a private array */
    bool holds_loop;       /* a loop with another left inside it */
    bool multiplies;       /* a loop with a product somewhere inside it */
    bool selects;          /* an access to a tiny array, which is made by testing the index */
    bool vanishes;         /* a test or division that is settled while compiling */
    bool spills;           /* an access to a private array that lives in memory */
};

struct compiled {
    struct compiled_site *sites; /* one for each of the record's */
    double kept_floats;          /* that a work-item holds while it multiplies */
};

/* Free the result whatever this returns. */
bool compiled_make(const struct recording *record, struct compiled *compiled, struct error *error);
void compiled_free(struct compiled *compiled);
