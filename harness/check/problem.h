/* One launch's matrices and scratch: their random contents, and whether those have been damaged.
 *
 * Every value is a function of a key and its position, so nothing is stored twice: to learn what
 * a cell held before the launch, draw it again. */
#pragma once

#include "harness/check/layout.h"

#include <stdint.h>

enum input_style {
    STYLE_UNIFORM, /* in [-1, 1] */
    /* Each row of A and column of B is also scaled, by up to 2^±15. So is each column of A, and the
     * matching row of B by the inverse: no scale for a whole row can then keep all of its bits. */
    STYLE_WIDE,
    STYLE_COARSE, /* 1 or -1: exact in any precision */
};

struct problem {
    struct shape shape; /* as the kernel is told */
    struct shape used;  /* beyond this, A and B are zero padding */
    enum input_style style;
    bool c_zero;
    uint64_t input_key; /* the kernel could work this out from its inputs */
    uint64_t check_key; /* but not this, which chooses the verifier's samples */
    float *a, *b, *c;
    const struct plan *plan; /* whose scratch follows C; may be NULL */
    uint64_t zeroed;         /* a bit for each buffer: scratch that starts as zeros, not garbage */
};

/* Sets a, b and c within `memory`, which has room for the layout, and fills them, the scratch and
 * the guard zones. Garbage in scratch is NaNs, so that any sum which takes some in shows it. */
void problem_draw(struct problem *problem, void *memory);

/* What `count` cells of a row, from `column` on, held before the launch. */
void problem_values(const struct problem *problem, enum matrix matrix, size_t row, size_t column,
                    size_t count, float *out);

/* Whether this cell of C holds what it held before the launch, or a copy of scratch's garbage. The
 * first takes what it held, for a caller that has drawn a whole row. */
bool problem_cell_is_garbage(const struct problem *problem, int row, int column, float before);
bool problem_cell_is_unwritten(const struct problem *problem, int row, int column);

/* The floats of a scratch buffer that still hold their garbage. */
struct unwritten_scratch {
    size_t count, first;
};
struct unwritten_scratch problem_find_unwritten(const struct problem *problem, size_t buffer);

/* Whether C, or scratch that holds floats, has a NaN that it did not start with. */
bool problem_has_new_nan(const struct problem *problem);

/* A write that landed where none may. */
struct damage {
    size_t buffer;
    long long index; /* in floats from the buffer's first; negative before it */
    bool inside;     /* within A or B, rather than in a guard zone */
};

/* Returns true, and the first damage, if a guard zone, A or B has changed. */
bool problem_find_damage(const struct problem *problem, struct damage *damage);
