/* One launch's matrices: where they lie in memory, and their random contents.
 *
 * Every value is a function of a key and its position, so nothing is stored twice: to learn what
 * a cell held before the launch, draw it again. */
#ifndef CHECK_PROBLEM_H
#define CHECK_PROBLEM_H

#include "harness/model/shape.h"

#include <stdint.h>

/* Lies before and after each matrix, filled with a NaN: a stray write changes it, and a stray read
 * that reaches the sum spoils the answer. */
#define GUARD_BYTES (64 * KIB)

enum matrix {
    MATRIX_A,
    MATRIX_B,
    MATRIX_C,
    MATRIX_COUNT
};

enum input_style {
    STYLE_UNIFORM, /* in [-1, 1] */
    STYLE_WIDE,    /* each row of A and column of B is also scaled, by up to 2^±20 */
    STYLE_COARSE,  /* -1, 0 or 1: exact in any precision */
};

/* A matrix's place, in bytes from the start of the problem's memory. */
struct region {
    size_t offset, size;
};

struct layout {
    struct region matrices[MATRIX_COUNT];
    size_t size;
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

struct layout layout_of(struct shape shape);

/* A key that tells nothing about `seed`, or about the key for any other `purpose`. */
uint64_t key_derive(uint64_t seed, uint64_t purpose);

/* Sets a, b and c within `memory`, which holds layout_of(shape).size bytes, and fills them and
 * their guard zones. */
void problem_draw(struct problem *problem, void *memory);

/* What `count` cells of a row, from `column` on, held before the launch. */
void problem_values(const struct problem *problem, enum matrix matrix, size_t row, size_t column,
                    size_t count, float *out);

/* A write that landed where none may. */
struct damage {
    enum matrix matrix;
    long long index; /* in floats from the matrix's first; negative before it */
    bool inside;     /* within A or B, rather than in a guard zone */
};

/* Returns true, and the first damage, if a guard zone, A or B has changed. */
bool problem_find_damage(const struct problem *problem, struct damage *damage);

#endif
