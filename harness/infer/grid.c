#include "harness/infer/grid.h"

struct extent extent_as_indexed(struct extent extent, const struct indexing *indexing)
{
    return indexing->transposed ? (struct extent){extent.columns, extent.rows, extent.items}
                                : extent;
}

/* The first work-item of a grid with about one for each cell. */
static struct work_item item_of_full_grid(const struct grid_finder *finder, const int sides[3])
{
    struct work_item item = {0};
    int across = MAX_OF(finder->indexing.rows, finder->indexing.columns);
    if (finder->dimensions == 1)
        across = finder->indexing.rows * finder->indexing.columns;
    for (int i = 0; i < 3; i++) {
        item.local_size[i] = sides[i];
        item.group_count[i] = i < finder->dimensions ? MAX_OF(across / sides[i], 2) : 1;
    }
    return item;
}

/* The lowest cell stored to by the same work-item of another group; -1 if there is none. */
static int group_start(const struct grid_finder *finder, struct work_item item, int dimension,
                       int group)
{
    item.group[dimension] = group;
    item.group_count[dimension] = MAX_OF(item.group_count[dimension], group + 1);
    struct trace trace = tracer_follow(finder->tracer, &item);
    return trace.stored > 0 ? trace.lowest : -1;
}

/* If one dimension counts through both rows and columns, finds its step in the second. */
static void extent_unfold(const struct grid_finder *finder, const struct work_item *item,
                          int dimension, struct extent *extent)
{
    const struct indexing *indexing = &finder->indexing;
    int step = MAX_OF(extent->rows + extent->columns, 1);
    int length = extent->rows ? indexing->rows : indexing->columns;
    int start = group_start(finder, *item, dimension, (length + step - 1) / step);
    /* With no bounds check, a group that walks whole rows or columns merely runs on. */
    struct trace own = tracer_follow(finder->tracer, item);
    if (extent->rows ? own.highest % indexing->pitch >= start : own.highest >= start)
        return;
    if (extent->rows && start > 0 && start < indexing->pitch)
        extent->columns = start;
    else if (extent->columns && start > 0 && start % indexing->pitch == 0)
        extent->rows = start / indexing->pitch;
}

/* Finds each dimension's extent from where neighbouring groups store; false if they form no grid.
 */
static bool grid_measure(const struct grid_finder *finder, struct launch_rule *rule)
{
    const struct indexing *indexing = &finder->indexing;
    struct work_item item = item_of_full_grid(finder, rule->local);
    int origin = group_start(finder, item, 0, 0);
    int down = 0, across = 0, moving = 0;
    for (int i = 0; origin >= 0 && i < rule->dimensions; i++) {
        int step = group_start(finder, item, i, 1) - origin;
        if (step < 0 || (step > indexing->pitch && step % indexing->pitch != 0))
            return false;
        rule->extents[i] =
            (struct extent){step / indexing->pitch, step % indexing->pitch, rule->local[i]};
        down += rule->extents[i].rows > 0;
        across += rule->extents[i].columns > 0;
        moving = step > 0 ? i : moving;
    }
    if (down + across == 1)
        extent_unfold(finder, &item, moving, &rule->extents[moving]);
    for (int i = 0; i < rule->dimensions; i++)
        rule->extents[i] = extent_as_indexed(rule->extents[i], indexing);
    return origin >= 0 && down <= 1 && across <= 1;
}

/* Whether a work-item's cells follow from its global id alone, whatever the group's size. Then the
 * grid of single work-items is the one that holds for every shape. */
static bool grid_scales(const struct grid_finder *finder, const int sides[3])
{
    if (!finder->has_single)
        return false;
    struct work_item grouped = item_of_full_grid(finder, sides);
    struct work_item single = item_of_full_grid(finder, finder->single.local);
    for (int i = 0; i < finder->dimensions; i++) {
        struct extent extent = finder->single.extents[i];
        if (sides[i] > 1 &&
            (extent.rows + extent.columns == 0 || group_start(finder, grouped, i, 1) < 0 ||
             group_start(finder, grouped, i, 1) != group_start(finder, single, i, sides[i])))
            return false;
    }
    return true;
}

struct work_item grid_first_item(const struct grid_finder *finder, const struct launch_rule *rule)
{
    struct declaration declaration = {0};
    struct work_item item = {0};
    launch_rule_apply(rule, finder->shape, &declaration);
    for (int i = 0; i < 3; i++) {
        size_t groups = declaration.geometry.global[i] / declaration.geometry.local[i];
        item.local_size[i] = rule->local[i];
        item.group_count[i] = (int)MIN_OF(groups, (size_t)INT32_MAX);
    }
    return item;
}

/* A work-item may take a fixed number of cells that lie a whole grid apart. That shows only when
 * the grid is small, and lets it be that many times smaller. A loop that strides to the end of the
 * matrix keeps the full grid, which is the fast one. */
static void grid_shrink(const struct grid_finder *finder, struct launch_rule *rule, int dimension)
{
    struct work_item item = grid_first_item(finder, rule);
    int groups = item.group_count[dimension];
    struct trace in_full = tracer_follow(finder->tracer, &item);
    item.group_count[dimension] = 1;
    struct trace alone = tracer_follow(finder->tracer, &item);
    int repeats = alone.lost || in_full.stored == 0 ? 1 : alone.stored / in_full.stored;
    struct extent *extent = &rule->extents[dimension];
    if (repeats < 2 || repeats >= groups)
        return;
    *(extent->columns ? &extent->columns : &extent->rows) *= repeats;
    rule->interleaved = true;
}

void grid_finder_set_indexing(struct grid_finder *finder, struct indexing indexing)
{
    finder->indexing = indexing;
    finder->single = (struct launch_rule){.dimensions = finder->dimensions, .local = {1, 1, 1}};
    finder->has_single = grid_measure(finder, &finder->single);
}

bool grid_find(const struct grid_finder *finder, const int sides[3], struct launch_rule *rule)
{
    *rule = finder->single;
    for (int i = 0; i < 3; i++)
        rule->local[i] = sides[i];
    if (!grid_scales(finder, sides) && !grid_measure(finder, rule)) {
        rule->extents[0] = (struct extent){1, finder->dimensions == 1, 1};
        rule->extents[1] = (struct extent){0, finder->dimensions > 1, 1};
        rule->extents[2] = (struct extent){0, 0, 1};
        return false;
    }
    for (int i = 0; i < rule->dimensions; i++)
        if (outline_asks(&finder->tracer->outline, "get_global_size get_num_groups", i))
            grid_shrink(finder, rule, i);
    return true;
}
