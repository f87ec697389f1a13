/* The work-group sizes worth considering for a kernel. */
#pragma once

#include "harness/infer/outline.h"
#include "harness/plan/signature.h"

#define GROUP_ITEMS_MOST 1024 /* what GPUs allow, so that every device gets the same launch */
#define GROUP_SIZES_MOST 400

struct group_size {
    int sides[3];
};

struct group_sizes {
    struct group_size items[GROUP_SIZES_MOST]; /* the more usual come first */
    size_t count;                              /* at least 1 */
    int dimensions;
};

/* Sides are powers of two, or divide a number in the code. If the declaration or the signature
 * fixes the size, it is the only one. */
void group_sizes_list(const struct outline *outline, const struct declaration *declaration,
                      const struct signature *signature, struct group_sizes *sizes);

/* Whether a side is not a power of two. */
bool group_size_is_unusual(const struct group_size *size);
