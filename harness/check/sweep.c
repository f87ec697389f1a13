#include "harness/check/sweep.h"

#include "harness/check/parallel.h"

#include <math.h>

#define BAND 4

struct job {
    struct matrix_cells matrix;
    struct sums in, out;
    enum size_measure measure;
};

/* `squared` is 1 or 0: arithmetic vectorises where a branch would not. */
static inline double size_of(double cell, double squared)
{
    double size = fabs(cell);
    return size * (squared * size + (1 - squared));
}

/* Rows go four at a time, since the double-precision vectors cost more to load than the cells do.
 * A short last band repeats its final row. */
static inline const float *band_row(const struct job *job, size_t row, size_t end)
{
    return job->matrix.cells + (row < end ? row : end - 1) * job->matrix.columns;
}

VECTORISED static void rows_sum(void *context, size_t begin, size_t end)
{
    const struct job job = *(const struct job *)context;
    double squared = job.measure == SIZE_SQUARED;
    for (size_t row = begin; row < end; row += BAND) {
        const float *a = band_row(&job, row, end), *b = band_row(&job, row + 1, end),
                    *c = band_row(&job, row + 2, end), *d = band_row(&job, row + 3, end);
        double value_a = 0, value_b = 0, value_c = 0, value_d = 0;
        double size_a = 0, size_b = 0, size_c = 0, size_d = 0;
#pragma omp simd reduction(+ : value_a, value_b, value_c, value_d, size_a, size_b, size_c, size_d)
        for (size_t i = 0; i < job.matrix.columns; i++) {
            double value = job.in.value[i], size = job.in.size[i];
            value_a += a[i] * value;
            value_b += b[i] * value;
            value_c += c[i] * value;
            value_d += d[i] * value;
            size_a += size_of(a[i], squared) * size;
            size_b += size_of(b[i], squared) * size;
            size_c += size_of(c[i], squared) * size;
            size_d += size_of(d[i], squared) * size;
        }
        const double values[BAND] = {value_a, value_b, value_c, value_d};
        const double sizes[BAND] = {size_a, size_b, size_c, size_d};
        for (size_t i = 0; i < BAND && row + i < end; i++) {
            job.out.value[row + i] = values[i];
            job.out.size[row + i] = sizes[i];
        }
    }
}

VECTORISED static void columns_sum(void *context, size_t begin, size_t end)
{
    const struct job job = *(const struct job *)context;
    double squared = job.measure == SIZE_SQUARED;
    size_t rows = job.matrix.rows;
    for (size_t i = begin; i < end; i++)
        job.out.value[i] = job.out.size[i] = 0;
    for (size_t row = 0; row < rows; row += BAND) {
        const float *a = band_row(&job, row, rows), *b = band_row(&job, row + 1, rows),
                    *c = band_row(&job, row + 2, rows), *d = band_row(&job, row + 3, rows);
        double value[BAND] = {0}, size[BAND] = {0};
        for (size_t i = 0; i < BAND && row + i < rows; i++) {
            value[i] = job.in.value[row + i];
            size[i] = job.in.size[row + i];
        }
#pragma omp simd
        for (size_t i = begin; i < end; i++) {
            job.out.value[i] +=
                (a[i] * value[0] + b[i] * value[1]) + (c[i] * value[2] + d[i] * value[3]);
            job.out.size[i] +=
                (size_of(a[i], squared) * size[0] + size_of(b[i], squared) * size[1]) +
                (size_of(c[i], squared) * size[2] + size_of(d[i], squared) * size[3]);
        }
    }
}

void sweep_rows(struct matrix_cells matrix, struct sums in, enum size_measure measure,
                struct sums out)
{
    parallel_for(matrix.rows, matrix.columns, rows_sum, &(struct job){matrix, in, out, measure});
}

void sweep_columns(struct matrix_cells matrix, struct sums in, enum size_measure measure,
                   struct sums out)
{
    parallel_for(matrix.columns, matrix.rows, columns_sum, &(struct job){matrix, in, out, measure});
}
