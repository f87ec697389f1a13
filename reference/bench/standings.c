#include "reference/bench/standings.h"

#include <math.h>

static bool cell_failed(const struct cell *cell)
{
    return cell->verdict != VERDICT_SKIPPED && cell->verdict != VERDICT_PASSED;
}

void cell_add(struct cell *cell, struct sample sample)
{
    cell->shape = sample.shape;
    if (!cell_failed(cell))
        cell->verdict = sample.verdict;
    if (sample.verdict == VERDICT_PASSED)
        stopwatch_add(&cell->rounds, 2e-9 * shape_volume(cell->shape) / sample.gflops);
    cell->units = fmax(cell->units, sample.units);
}

double cell_gflops(const struct cell *cell)
{
    if (cell->verdict != VERDICT_PASSED)
        return NAN;
    return stopwatch_speed(&cell->rounds, cell->shape, DEVICE_ANY).gflops;
}

const struct row *standings_yardstick(const struct standings *standings)
{
    const struct row *yardstick = NULL;
    for (size_t i = 0; i < standings->row_count; i++) {
        const struct row *row = &standings->rows[i];
        if (row->role == ROLE_PEER || (row->role == ROLE_BASELINE && !yardstick))
            yardstick = row;
    }
    return yardstick;
}

bool standings_passed(const struct standings *standings)
{
    for (size_t i = 0; i < standings->row_count; i++)
        for (size_t shape = 0; shape < standings->shapes.count; shape++)
            if (cell_failed(&standings->rows[i].cells[shape]))
                return false;
    return true;
}
