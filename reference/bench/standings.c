#include "reference/bench/standings.h"

#include <math.h>

void samples_add(struct samples *samples, double value)
{
    if (samples->count == SAMPLES_MOST)
        return;
    size_t i = samples->count++;
    for (; i > 0 && samples->sorted[i - 1] > value; i--)
        samples->sorted[i] = samples->sorted[i - 1];
    samples->sorted[i] = value;
}

double samples_median(const struct samples *samples)
{
    if (samples->count == 0)
        return NAN;
    return (samples->sorted[(samples->count - 1) / 2] + samples->sorted[samples->count / 2]) / 2;
}

static bool cell_failed(const struct cell *cell)
{
    return cell->verdict != VERDICT_SKIPPED && cell->verdict != VERDICT_PASSED;
}

void cell_add(struct cell *cell, struct measurement measurement)
{
    if (!cell_failed(cell))
        cell->verdict = measurement.verdict;
    if (measurement.verdict == VERDICT_PASSED)
        samples_add(&cell->gflops, measurement.gflops);
    cell->units = fmax(cell->units, measurement.units);
}

double cell_gflops(const struct cell *cell)
{
    return cell->verdict == VERDICT_PASSED ? samples_median(&cell->gflops) : NAN;
}

const struct row *standings_yardstick(const struct standings *standings)
{
    const struct row *yardstick = NULL;
    for (size_t i = 0; i < standings->row_count; i++) {
        const struct row *row = &standings->rows[i];
        if (row->role != ROLE_RUNG && (!yardstick || row->role >= yardstick->role))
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
