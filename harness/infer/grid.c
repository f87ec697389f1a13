#include "harness/infer/grid.h"

struct extent extent_as_indexed(struct extent extent, const struct layout *layout)
{
    return layout->transposed ? (struct extent){extent.columns, extent.rows, extent.items} : extent;
}

/* The first work-item of a grid with about one for each cell. */
static struct work_item item_of_full_grid(const struct surveyor *surveyor, const int sides[3])
{
    struct work_item item = {0};
    int across = MAX_OF(surveyor->layout.rows, surveyor->layout.columns);
    if (surveyor->dimensions == 1)
        across = surveyor->layout.rows * surveyor->layout.columns;
    for (int i = 0; i < 3; i++) {
        item.local_size[i] = sides[i];
        item.group_count[i] = i < surveyor->dimensions ? MAX_OF(across / sides[i], 2) : 1;
    }
    return item;
}

/* The lowest cell stored to by the same work-item of another group; -1 if there is none. */
static int group_start(const struct surveyor *surveyor, struct work_item item, int dimension,
                       int group)
{
    item.group[dimension] = group;
    item.group_count[dimension] = MAX_OF(item.group_count[dimension], group + 1);
    struct trace trace = tracer_follow(surveyor->tracer, &item);
    return trace.stored > 0 ? trace.lowest : -1;
}

/* If one dimension counts through both rows and columns, finds its step in the second. */
static void extent_unfold(const struct surveyor *surveyor, const struct work_item *item,
                          int dimension, struct extent *extent)
{
    const struct layout *layout = &surveyor->layout;
    int step = MAX_OF(extent->rows + extent->columns, 1);
    int length = extent->rows ? layout->rows : layout->columns;
    int start = group_start(surveyor, *item, dimension, (length + step - 1) / step);
    /* With no bounds check, a group that walks whole rows or columns merely runs on. */
    struct trace own = tracer_follow(surveyor->tracer, item);
    if (extent->rows ? own.highest % layout->pitch >= start : own.highest >= start)
        return;
    if (extent->rows && start > 0 && start < layout->pitch)
        extent->columns = start;
    else if (extent->columns && start > 0 && start % layout->pitch == 0)
        extent->rows = start / layout->pitch;
}

/* Finds each dimension's extent from where neighbouring groups store; false if they form no grid.
 */
static bool grid_measure(const struct surveyor *surveyor, struct launch_rule *rule)
{
    const struct layout *layout = &surveyor->layout;
    struct work_item item = item_of_full_grid(surveyor, rule->local);
    int origin = group_start(surveyor, item, 0, 0);
    int down = 0, across = 0, moving = 0;
    for (int i = 0; origin >= 0 && i < rule->dimensions; i++) {
        int step = group_start(surveyor, item, i, 1) - origin;
        if (step < 0 || (step > layout->pitch && step % layout->pitch != 0))
            return false;
        rule->extents[i] =
            (struct extent){step / layout->pitch, step % layout->pitch, rule->local[i]};
        down += rule->extents[i].rows > 0;
        across += rule->extents[i].columns > 0;
        moving = step > 0 ? i : moving;
    }
    if (down + across == 1)
        extent_unfold(surveyor, &item, moving, &rule->extents[moving]);
    for (int i = 0; i < rule->dimensions; i++)
        rule->extents[i] = extent_as_indexed(rule->extents[i], layout);
    return origin >= 0 && down <= 1 && across <= 1;
}

/* Whether a work-item's cells follow from its global id alone, whatever the group's size. Then the
 * grid of single work-items is the one that holds for every shape. */
static bool grid_scales(const struct surveyor *surveyor, const int sides[3])
{
    if (!surveyor->has_single)
        return false;
    struct work_item grouped = item_of_full_grid(surveyor, sides);
    struct work_item single = item_of_full_grid(surveyor, surveyor->single.local);
    for (int i = 0; i < surveyor->dimensions; i++) {
        struct extent extent = surveyor->single.extents[i];
        if (sides[i] > 1 &&
            (extent.rows + extent.columns == 0 || group_start(surveyor, grouped, i, 1) < 0 ||
             group_start(surveyor, grouped, i, 1) != group_start(surveyor, single, i, sides[i])))
            return false;
    }
    return true;
}

struct work_item grid_first_item(const struct surveyor *surveyor, const struct launch_rule *rule)
{
    struct plan plan = {0};
    struct work_item item = {0};
    launch_rule_apply(rule, surveyor->shape, &plan);
    for (int i = 0; i < 3; i++) {
        size_t groups = plan.geometry.global[i] / plan.geometry.local[i];
        item.local_size[i] = rule->local[i];
        item.group_count[i] = (int)MIN_OF(groups, (size_t)INT32_MAX);
    }
    return item;
}

/* A work-item may take a fixed number of cells that lie a whole grid apart. That shows only when
 * the grid is small, and lets it be that many times smaller. A loop that strides to the end of the
 * matrix keeps the full grid, which is the fast one. */
static void grid_shrink(const struct surveyor *surveyor, struct launch_rule *rule, int dimension)
{
    struct work_item item = grid_first_item(surveyor, rule);
    int groups = item.group_count[dimension];
    struct trace in_full = tracer_follow(surveyor->tracer, &item);
    item.group_count[dimension] = 1;
    struct trace alone = tracer_follow(surveyor->tracer, &item);
    int repeats = alone.lost || in_full.stored == 0 ? 1 : alone.stored / in_full.stored;
    struct extent *extent = &rule->extents[dimension];
    if (repeats < 2 || repeats >= groups)
        return;
    *(extent->columns ? &extent->columns : &extent->rows) *= repeats;
    rule->interleaved = true;
}

void surveyor_set_layout(struct surveyor *surveyor, struct layout layout)
{
    surveyor->layout = layout;
    surveyor->single = (struct launch_rule){.dimensions = surveyor->dimensions, .local = {1, 1, 1}};
    surveyor->has_single = grid_measure(surveyor, &surveyor->single);
}

bool grid_find(const struct surveyor *surveyor, const int sides[3], struct launch_rule *rule)
{
    *rule = surveyor->single;
    for (int i = 0; i < 3; i++)
        rule->local[i] = sides[i];
    if (!grid_scales(surveyor, sides) && !grid_measure(surveyor, rule)) {
        rule->extents[0] = (struct extent){1, surveyor->dimensions == 1, 1};
        rule->extents[1] = (struct extent){0, surveyor->dimensions > 1, 1};
        rule->extents[2] = (struct extent){0, 0, 1};
        return false;
    }
    for (int i = 0; i < rule->dimensions; i++)
        if (tracer_asks(surveyor->tracer, "get_global_size get_num_groups", i))
            grid_shrink(surveyor, rule, i);
    return true;
}
