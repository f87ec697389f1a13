/* A launch as a rule for any shape. */
#pragma once

#include "harness/plan/declaration.h"

/* The global size in one dimension: CEIL_DIV(M, rows) × CEIL_DIV(N, columns) × items, where a zero
 * leaves its factor out. */
struct extent {
    int rows, columns, items;
};

struct launch_rule {
    int dimensions;
    int local[3];
    struct extent extents[3];
    bool interleaved; /* a work-item's cells lie a whole grid apart */
};

/* Supplies what the declaration for `shape` leaves out. */
void launch_rule_apply(const struct launch_rule *rule, struct shape shape,
                       struct declaration *declaration);

/* Writes the values of SGEMM_LOCAL and SGEMM_GLOBAL that give the same launch for every shape. */
void launch_rule_spell(const struct launch_rule *rule, struct launch_record *record);
