#include "harness/check/sweep.h"

#include "harness/check/parallel.h"

#include <math.h>

#define BAND 4

/* Each loop is compiled once for each measure, since a branch inside it would not vectorise. */
#define FOR_EACH_MEASURE static inline __attribute__((always_inline))

FOR_EACH_MEASURE double size_of(double cell, enum size_measure measure)
{
    return measure == SIZE_SQUARED ? cell * cell : fabs(cell);
}

/* Rows go four at a time, since the double-precision vectors cost more to load than the cells do.
 * A short last band repeats its final row. */
static inline const float *band_row(struct matrix_cells matrix, size_t row)
{
    return matrix.cells + (row < matrix.rows ? row : matrix.rows - 1) * matrix.columns;
}

FOR_EACH_MEASURE void rows_add(struct matrix_cells matrix, struct sweep sweep,
                               enum size_measure measure)
{
    for (size_t row = 0; row < matrix.rows; row += BAND) {
        const float *a = band_row(matrix, row), *b = band_row(matrix, row + 1),
                    *c = band_row(matrix, row + 2), *d = band_row(matrix, row + 3);
        double value_a = 0, value_b = 0, value_c = 0, value_d = 0;
        double size_a = 0, size_b = 0, size_c = 0, size_d = 0;
#pragma omp simd reduction(+ : value_a, value_b, value_c, value_d, size_a, size_b, size_c, size_d)
        for (size_t i = 0; i < matrix.columns; i++) {
            double value = sweep.in.value[i], size = sweep.in.size[i];
            value_a += a[i] * value;
            value_b += b[i] * value;
            value_c += c[i] * value;
            value_d += d[i] * value;
            size_a += size_of(a[i], measure) * size;
            size_b += size_of(b[i], measure) * size;
            size_c += size_of(c[i], measure) * size;
            size_d += size_of(d[i], measure) * size;
        }
        const double values[BAND] = {value_a, value_b, value_c, value_d};
        const double sizes[BAND] = {size_a, size_b, size_c, size_d};
        for (size_t i = 0; i < BAND && row + i < matrix.rows; i++) {
            sweep.out.value[row + i] += values[i];
            sweep.out.size[row + i] += sizes[i];
        }
    }
}

FOR_EACH_MEASURE void columns_add(struct matrix_cells matrix, struct sweep sweep,
                                  enum size_measure measure)
{
    for (size_t row = 0; row < matrix.rows; row += BAND) {
        const float *a = band_row(matrix, row), *b = band_row(matrix, row + 1),
                    *c = band_row(matrix, row + 2), *d = band_row(matrix, row + 3);
        double value[BAND] = {0}, size[BAND] = {0};
        for (size_t i = 0; i < BAND && row + i < matrix.rows; i++) {
            value[i] = sweep.in.value[row + i];
            size[i] = sweep.in.size[row + i];
        }
#pragma omp simd
        for (size_t i = 0; i < matrix.columns; i++) {
            double at_a = a[i], at_b = b[i], at_c = c[i], at_d = d[i];
            sweep.out.value[i] +=
                (at_a * value[0] + at_b * value[1]) + (at_c * value[2] + at_d * value[3]);
            sweep.out.size[i] +=
                (size_of(at_a, measure) * size[0] + size_of(at_b, measure) * size[1]) +
                (size_of(at_c, measure) * size[2] + size_of(at_d, measure) * size[3]);
        }
    }
}

VECTORISED void sweep_add(struct matrix_cells matrix, const struct sweep *sweep)
{
    if (sweep->along_rows && sweep->measure == SIZE_SQUARED)
        rows_add(matrix, *sweep, SIZE_SQUARED);
    else if (sweep->along_rows)
        rows_add(matrix, *sweep, SIZE_ABSOLUTE);
    else if (sweep->measure == SIZE_SQUARED)
        columns_add(matrix, *sweep, SIZE_SQUARED);
    else
        columns_add(matrix, *sweep, SIZE_ABSOLUTE);
}

struct sums sums_from(struct sums sums, size_t first)
{
    return (struct sums){sums.value + first, sums.size + first};
}

void sums_clear(struct sums sums, size_t count)
{
    for (size_t i = 0; i < count; i++)
        sums.value[i] = sums.size[i] = 0;
}
