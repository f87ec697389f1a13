/* Where one launch's matrices lie in the memory that the supervisor and a worker share. */
#ifndef CHECK_LAYOUT_H
#define CHECK_LAYOUT_H

#include "harness/model/shape.h"

/* Lies before and after each matrix, filled with a NaN: a stray write changes it, and a stray read
 * that reaches the sum spoils the answer. */
#define GUARD_BYTES (64 * KIB)

enum matrix {
    MATRIX_A,
    MATRIX_B,
    MATRIX_C,
    MATRIX_COUNT
};

/* A matrix's place, in bytes from the start of the problem's memory. */
struct region {
    size_t offset, size;
};

struct layout {
    struct region matrices[MATRIX_COUNT];
    size_t size;
};

struct sides {
    size_t rows, columns;
};

struct sides sides_of(struct shape shape, enum matrix matrix);
struct layout layout_of(struct shape shape);

#endif
