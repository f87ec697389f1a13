/* One launch's matrices: their random contents, and whether those have been damaged.
 *
 * Every value is a function of a key and its position, so nothing is stored twice: to learn what
 * a cell held before the launch, draw it again. */
#pragma once

#include "harness/check/layout.h"

#include <stdint.h>

enum input_style {
    STYLE_UNIFORM, /* in [-1, 1] */
    STYLE_WIDE,    /* each row of A and column of B is also scaled, by up to 2^±20 */
    STYLE_COARSE,  /* 1 or -1: exact in any precision */
};

struct problem {
    struct shape shape; /* as the kernel is told */
    struct shape used;  /* beyond this, A and B are zero padding */
    enum input_style style;
    bool c_zero;
    uint64_t input_key; /* the kernel could work this out from its inputs */
    uint64_t check_key; /* but not this, which chooses the verifier's samples */
    float *a, *b, *c;
};

/* Sets a, b and c within `memory`, which holds layout_of(shape).size bytes, and fills them and
 * their guard zones. */
void problem_draw(struct problem *problem, void *memory);

/* What `count` cells of a row, from `column` on, held before the launch. */
void problem_values(const struct problem *problem, enum matrix matrix, size_t row, size_t column,
                    size_t count, float *out);

/* Whether this cell of C holds what it held before the launch. */
bool problem_cell_is_unwritten(const struct problem *problem, int row, int column);

/* A write that landed where none may. */
struct damage {
    enum matrix matrix;
    long long index; /* in floats from the matrix's first; negative before it */
    bool inside;     /* within A or B, rather than in a guard zone */
};

/* Returns true, and the first damage, if a guard zone, A or B has changed. */
bool problem_find_damage(const struct problem *problem, struct damage *damage);
