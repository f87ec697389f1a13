#include "harness/check/pass.h"

#include "harness/check/parallel.h"

#include <stdlib.h>

#define BLOCK_ROWS 4

/* One core's part of the rows. Every part adds to each sum down a column, so each has its own. */
struct pass_part {
    float *block;
    double *column_sums;
};

struct pass_work {
    const struct problem *problem;
    const struct pass *pass;
    struct sides sides;
    struct pass_part parts[THREADS_MOST];
    size_t part_count;
};

static struct sums column_sums_of(const struct pass_work *work, size_t part, size_t sweep)
{
    double *first = work->parts[part].column_sums + 2 * sweep * work->sides.columns;
    return (struct sums){first, first + work->sides.columns};
}

static struct matrix_cells block_fetch(const struct pass_work *work, size_t part, size_t first,
                                       size_t rows)
{
    size_t columns = work->sides.columns;
    float *block = work->parts[part].block;
    if (work->pass->matrix == MATRIX_C)
        return (struct matrix_cells){work->problem->c + first * columns, rows, columns};
    for (size_t row = 0; row < rows; row++)
        problem_values(work->problem, work->pass->matrix, first + row, 0, columns,
                       block + row * columns);
    return (struct matrix_cells){block, rows, columns};
}

static void part_sweep(const struct pass_work *work, size_t part)
{
    size_t end = work->sides.rows * (part + 1) / work->part_count;
    for (size_t row = work->sides.rows * part / work->part_count; row < end; row += BLOCK_ROWS) {
        struct matrix_cells block = block_fetch(work, part, row, MIN_OF(BLOCK_ROWS, end - row));
        for (size_t i = 0; i < work->pass->sweep_count; i++) {
            struct sweep sweep = work->pass->sweeps[i];
            if (sweep.along_rows) {
                sweep.out = sums_from(sweep.out, row);
            } else {
                sweep.in = sums_from(sweep.in, row);
                sweep.out = column_sums_of(work, part, i);
            }
            sweep_add(block, &sweep);
        }
    }
}

static void parts_sweep(void *work, size_t begin, size_t end)
{
    for (size_t part = begin; part < end; part++)
        part_sweep(work, part);
}

static void column_sums_join(const struct pass_work *work, size_t sweep)
{
    struct sums out = work->pass->sweeps[sweep].out;
    for (size_t part = 0; part < work->part_count; part++) {
        struct sums own = column_sums_of(work, part, sweep);
        for (size_t column = 0; column < work->sides.columns; column++) {
            out.value[column] += own.value[column];
            out.size[column] += own.size[column];
        }
    }
}

bool pass_make(const struct problem *problem, const struct pass *pass, struct error *error)
{
    struct sides sides = sides_of(problem->shape, pass->matrix);
    struct pass_work work = {problem, pass, sides,
                             .part_count = parallel_threads(sides.rows, sides.columns)};
    bool ok = true;
    for (size_t i = 0; ok && i < work.part_count; i++) {
        struct pass_part *part = &work.parts[i];
        part->block = malloc(BLOCK_ROWS * sides.columns * sizeof *part->block);
        part->column_sums = calloc(2 * pass->sweep_count * sides.columns, sizeof(double));
        ok = (part->block && part->column_sums) || error_memory(error);
    }
    for (size_t i = 0; i < pass->sweep_count; i++)
        sums_clear(pass->sweeps[i].out, pass->sweeps[i].along_rows ? sides.rows : sides.columns);
    if (ok)
        parallel_for(work.part_count, sides.rows * sides.columns, parts_sweep, &work);
    for (size_t i = 0; ok && i < pass->sweep_count; i++)
        if (!pass->sweeps[i].along_rows)
            column_sums_join(&work, i);
    for (size_t i = 0; i < work.part_count; i++) {
        free(work.parts[i].block);
        free(work.parts[i].column_sums);
    }
    return ok;
}
