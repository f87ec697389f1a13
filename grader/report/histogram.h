/* Counts values into bins whose edges are round numbers. */
#pragma once

#include <stddef.h>

#define BINS_MOST 16

/* Bin i holds the values from edges[i] to just under edges[i + 1]. The first and last also hold
 * whatever lies beyond them, so every value is counted. */
struct histogram {
    double edges[BINS_MOST + 1];
    size_t counts[BINS_MOST];
    size_t bin_count;
    size_t total;
    double lowest, median, highest; /* NAN with no values */
};

/* Both sort `values`, which must be finite. */

/* Ten equal bins from 0 to `maximum`. */
void histogram_of_scores(double *values, size_t count, double maximum, struct histogram *histogram);

/* Bins that grow by a steady factor, since a class's speeds span several powers of ten. The values
 * must be above 0. */
void histogram_of_speeds(double *values, size_t count, struct histogram *histogram);
