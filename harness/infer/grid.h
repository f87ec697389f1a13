/* Works out a kernel's grid for a given work-group size, from where traced work-items store. */
#pragma once

#include "harness/infer/trace.h"
#include "harness/plan/rule.h"

/* C as a kernel indexes it. A kernel with the wrong row length still has a launch in mind. */
struct indexing {
    int rows, columns, pitch;
    bool transposed;
};

struct grid_finder {
    struct tracer *tracer;
    struct shape shape;
    int dimensions;
    struct indexing indexing;
    struct launch_rule single; /* the grid for groups of one work-item */
    bool has_single;
};

/* Call this before grid_find. */
void grid_finder_set_indexing(struct grid_finder *finder, struct indexing indexing);

/* False if the stores form no grid; `rule` then has one work-item for each cell. */
bool grid_find(const struct grid_finder *finder, const int sides[3], struct launch_rule *rule);

/* The first work-item of the launch that the rule gives. */
struct work_item grid_first_item(const struct grid_finder *finder, const struct launch_rule *rule);

/* Turns an extent over M and N into one over the indexing's rows and columns, or back. */
struct extent extent_as_indexed(struct extent extent, const struct indexing *indexing);
