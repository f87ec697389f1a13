#include "harness/check/sweep.h"

#include "harness/check/parallel.h"

#include <math.h>

struct job {
    struct grid grid;
    struct sums in, out;
    enum size_measure measure;
};

/* `squared` is 1 or 0: arithmetic vectorises where a branch would not. */
static inline double size_of(double cell, double squared)
{
    double size = fabs(cell);
    return size * (squared * size + (1 - squared));
}

VECTORISED static void rows_sum(void *context, size_t begin, size_t end)
{
    const struct job job = *(const struct job *)context;
    double squared = job.measure == SIZE_SQUARED;
    for (size_t row = begin; row < end; row++) {
        const float *cells = job.grid.cells + row * job.grid.columns;
        double value = 0;
        double size = 0;
#pragma omp simd reduction(+ : value, size)
        for (size_t i = 0; i < job.grid.columns; i++) {
            value += cells[i] * job.in.value[i];
            size += size_of(cells[i], squared) * job.in.size[i];
        }
        job.out.value[row] = value;
        job.out.size[row] = size;
    }
}

VECTORISED static void columns_sum(void *context, size_t begin, size_t end)
{
    const struct job job = *(const struct job *)context;
    double squared = job.measure == SIZE_SQUARED;
    for (size_t i = begin; i < end; i++)
        job.out.value[i] = job.out.size[i] = 0;
    for (size_t row = 0; row < job.grid.rows; row++) {
        const float *cells = job.grid.cells + row * job.grid.columns;
        double value = job.in.value[row];
        double size = job.in.size[row];
#pragma omp simd
        for (size_t i = begin; i < end; i++) {
            job.out.value[i] += cells[i] * value;
            job.out.size[i] += size_of(cells[i], squared) * size;
        }
    }
}

void sweep_rows(struct grid grid, struct sums in, enum size_measure measure, struct sums out)
{
    parallel_for(grid.rows, grid.columns, rows_sum, &(struct job){grid, in, out, measure});
}

void sweep_columns(struct grid grid, struct sums in, enum size_measure measure, struct sums out)
{
    parallel_for(grid.columns, grid.rows, columns_sum, &(struct job){grid, in, out, measure});
}
