#include "grader/report/histogram.h"

#include "harness/base/macros.h"

#include <math.h>
#include <stdlib.h>

#define SCORE_BINS 10

/* Ways to divide a power of ten, finest first. */
static const struct series {
    int count;
    double steps[6];
} all_series[] = {{6, {1, 1.5, 2.2, 3.3, 4.7, 6.8}}, {3, {1, 2, 5}}, {2, {1, 3}}, {1, {1}}};

static int values_compare(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static void histogram_start(double *values, size_t count, struct histogram *histogram)
{
    *histogram = (struct histogram){.total = count, .lowest = NAN, .median = NAN, .highest = NAN};
    if (count == 0)
        return;
    qsort(values, count, sizeof *values, values_compare);
    histogram->lowest = values[0];
    histogram->median = (values[(count - 1) / 2] + values[count / 2]) / 2;
    histogram->highest = values[count - 1];
}

static void histogram_count(const double *sorted, struct histogram *histogram)
{
    size_t bin = 0;
    for (size_t i = 0; i < histogram->total; i++) {
        while (bin + 1 < histogram->bin_count && sorted[i] >= histogram->edges[bin + 1])
            bin++;
        histogram->counts[bin]++;
    }
}

void histogram_of_scores(double *values, size_t count, double maximum, struct histogram *histogram)
{
    histogram_start(values, count, histogram);
    histogram->bin_count = maximum > 0 ? SCORE_BINS : 1;
    for (size_t i = 0; i <= histogram->bin_count; i++)
        histogram->edges[i] = maximum * (double)i / SCORE_BINS;
    histogram_count(values, histogram);
}

/* Edge 0 is 1. */
static double series_edge(const struct series *series, int index)
{
    int power = (int)floor((double)index / series->count);
    double step = series->steps[index - power * series->count];
    return power < 0 ? step / pow(10, -power) : step * pow(10, power);
}

static int series_edge_under(const struct series *series, double value)
{
    int index = ((int)floor(log10(value)) - 1) * series->count;
    while (series_edge(series, index + 1) <= value)
        index++;
    return index;
}

void histogram_of_speeds(double *values, size_t count, struct histogram *histogram)
{
    histogram_start(values, count, histogram);
    for (size_t i = 0; count > 0 && i < COUNT_OF(all_series); i++) {
        const struct series *series = &all_series[i];
        int first = series_edge_under(series, histogram->lowest);
        int bins = series_edge_under(series, histogram->highest) - first + 1;
        histogram->bin_count = (size_t)MIN_OF(bins, BINS_MOST);
        for (int edge = 0; edge <= (int)histogram->bin_count; edge++)
            histogram->edges[edge] = series_edge(series, first + edge);
        if (bins <= BINS_MOST)
            break;
    }
    histogram_count(values, histogram);
}
