/* A matrix times a vector, in double precision. Each product comes with a second sum, of the terms'
 * sizes, that says how much rounding to expect in it. */
#pragma once

#include <stdbool.h>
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

struct sweep {
    /* If set, matrix · in: `in` has an entry for each column, and `out` for each row. If not,
     * in · matrix, and they are the other way round. */
    bool along_rows;
    enum size_measure measure;
    struct sums in, out;
};

/* Adds the product to `out`. */
void sweep_add(struct matrix_cells matrix, const struct sweep *sweep);

/* The entries from `first` on. */
struct sums sums_from(struct sums sums, size_t first);

void sums_clear(struct sums sums, size_t count);
