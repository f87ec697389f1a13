/* The measurements of one comparison: a row for each contender, a cell for each shape. */
#pragma once

#include "harness/supervisor/stopwatch.h"
#include "reference/bench/setup.h"

#define ROWS_MOST (RUNGS_MOST + 4)

/* What one round gave for one contender at one shape. */
struct sample {
    struct shape shape;
    enum verdict verdict;
    double gflops; /* if it passed */
    double units;  /* the worst error seen */
};

/* One contender at one shape, over every round. A zeroed cell was not run. */
struct cell {
    struct shape shape;
    enum verdict verdict; /* of the first round that failed, if any did */
    struct stopwatch rounds;
    double units;
};

/* At most REPEATS_MOST times. */
void cell_add(struct cell *cell, struct sample sample);

/* The median of the rounds; NAN unless all of them passed. */
double cell_gflops(const struct cell *cell);

enum role {
    ROLE_RUNG,
    ROLE_BASELINE,
    ROLE_PEER
};

struct row {
    char name[48];
    char note[200]; /* which build of a peer it was */
    enum role role;
    struct cell cells[SHAPES_MOST];
};

struct standings {
    struct device device;
    struct shapes shapes;
    struct row rows[ROWS_MOST];
    size_t row_count;
};

/* The row that ratios are taken against: the last peer, else the baseline, else NULL. */
const struct row *standings_yardstick(const struct standings *standings);

/* Whether everything that ran passed. */
bool standings_passed(const struct standings *standings);

/* Appends a Markdown table. */
void standings_table(const struct standings *standings, struct buffer *out);

/* Appends an SVG bar chart, with a panel for each shape. */
void standings_chart(const struct standings *standings, struct buffer *out);
