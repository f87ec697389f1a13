/* A matrix times a vector, in double precision and in one pass over the matrix. Each product comes
 * with a second sum, of the terms' sizes, that says how much rounding to expect in it. */
#pragma once

#include <stddef.h>

struct matrix_cells {
    const float *cells;
    size_t rows, columns;
};

struct sums {
    double *value;
    double *size;
};

enum size_measure {
    SIZE_ABSOLUTE, /* out.size = Σ |cell| · in.size */
    SIZE_SQUARED,  /* out.size = Σ cell² · in.size */
};

typedef void sweep(struct matrix_cells matrix, struct sums in, enum size_measure measure,
                   struct sums out);

/* matrix · in: `in` has an entry for each column, `out` for each row. */
sweep sweep_rows;

/* in · matrix: `in` has an entry for each row, `out` for each column. */
sweep sweep_columns;
