#include "harness/launch/guess.h"

#include "harness/launch/group_size.h"

/* Weights of the evidence against a launch. */
enum {
    DOUBT_WRONG_CORNER = 2,
    DOUBT_WRONG_COUNT = 2,
    DOUBT_DECLARED_GRID = 3,
    DOUBT_LEAVES_LOCAL = 3,
    DOUBT_NO_GRID = 16,
};

/* What tips the choice between launches that are equally sound, in units of `fit`. */
#define UNUSUAL_SIZE_COST 0.05
#define OVERHANG_COST 0.01

/* C as a kernel indexes it. A kernel with the wrong row length still has a launch in mind. */
struct layout {
    int rows, columns, pitch;
    bool transposed;
};

struct surveyor {
    const struct subject *subject;
    struct tracer *tracer;
    int dimensions;
    struct layout layout;
    struct launch_rule single; /* the grid for groups of one work-item */
    bool has_single;
};

static struct extent extent_as_indexed(struct extent extent, const struct layout *layout)
{
    return layout->transposed ? (struct extent){extent.columns, extent.rows, extent.items} : extent;
}

/* The first work-item of a grid with about one for each cell. */
static struct work_item item_first(const struct surveyor *surveyor, const int sides[3])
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
    struct work_item item = item_first(surveyor, rule->local);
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
    struct work_item grouped = item_first(surveyor, sides);
    struct work_item single = item_first(surveyor, surveyor->single.local);
    for (int i = 0; i < surveyor->dimensions; i++) {
        struct extent extent = surveyor->single.extents[i];
        if (sides[i] > 1 &&
            (extent.rows + extent.columns == 0 || group_start(surveyor, grouped, i, 1) < 0 ||
             group_start(surveyor, grouped, i, 1) != group_start(surveyor, single, i, sides[i])))
            return false;
    }
    return true;
}

/* The cells of C that the first group should store to. */
struct tile {
    int64_t rows, columns;
    int64_t items;
    bool folded;    /* they are no rectangle */
    bool overhangs; /* a kernel with no edge checks would overrun an aligned shape */
};

static struct tile tile_of(const struct launch_rule *rule, const struct layout *layout)
{
    struct tile tile = {layout->rows, layout->columns, 1, false, false};
    for (int i = 0; i < rule->dimensions; i++) {
        struct extent extent = extent_as_indexed(rule->extents[i], layout);
        int64_t repeats = rule->local[i] / extent.items;
        bool both = extent.rows && extent.columns;
        if (extent.rows)
            tile.rows = extent.rows * (both ? 1 : repeats);
        if (extent.columns)
            tile.columns = extent.columns * repeats;
        tile.items *= rule->local[i];
        tile.overhangs |= !both && (extent.rows + extent.columns) * repeats > SHAPE_ALIGNMENT;
        tile.folded |= both && repeats > 1;
    }
    return tile;
}

static int tile_doubts(struct tile tile, const struct layout *layout, const struct trace *first,
                       const struct trace *last)
{
    /* A group that adds up its cells together leaves the storing to a few work-items. */
    if (first->uses_local && first->stored > 0 && last->stored == 0 &&
        tile.rows * tile.columns < tile.items)
        return 0;
    bool counts = first->lost || first->stored * tile.items == tile.rows * tile.columns;
    bool corner =
        last->lost || tile.folded ||
        (last->stored > 0 && last->highest == (tile.rows - 1) * layout->pitch + tile.columns - 1);
    return (counts ? 0 : DOUBT_WRONG_COUNT) + (corner ? 0 : DOUBT_WRONG_CORNER);
}

static struct geometry geometry_of(const struct subject *subject, const struct launch_rule *rule,
                                   bool as_declared)
{
    struct plan plan = *subject->plan;
    plan.has_global = plan.has_global && as_declared;
    launch_rule_apply(rule, subject->shape, &plan);
    return plan.geometry;
}

static void guess_weigh(const struct surveyor *surveyor, const struct group_size *size,
                        struct guess *guess)
{
    struct geometry own = geometry_of(surveyor->subject, &guess->rule, false);
    struct geometry declared = geometry_of(surveyor->subject, &guess->rule, true);
    struct work_item item = item_first(surveyor, size->sides);
    bool agrees = true;
    for (int i = 0; i < 3; i++) {
        item.group_count[i] = (int)MIN_OF(own.global[i] / own.local[i], (size_t)INT32_MAX);
        agrees = agrees && own.global[i] == declared.global[i];
    }
    struct trace first = tracer_follow(surveyor->tracer, &item);
    for (int i = 0; i < 3; i++)
        item.local[i] = size->sides[i] - 1;
    struct trace last = tracer_follow(surveyor->tracer, &item);
    struct tile tile = tile_of(&guess->rule, &surveyor->layout);
    if (guess->doubts == 0)
        guess->doubts = tile_doubts(tile, &surveyor->layout, &first, &last) +
                        (agrees ? 0 : DOUBT_DECLARED_GRID);
    guess->doubts += first.leaves_local || last.leaves_local ? DOUBT_LEAVES_LOCAL : 0;
    guess->uses_local = first.uses_local;
    guess->fit = first.uses_local ? MAX_OF(first.local_reached, last.local_reached) : 1;
    guess->fit -= UNUSUAL_SIZE_COST * group_size_is_unusual(size) + OVERHANG_COST * tile.overhangs;
}

static struct guess guess_for(const struct surveyor *surveyor, const struct group_size *size)
{
    const int *sides = size->sides;
    struct guess guess = {.rule = surveyor->single};
    for (int i = 0; i < 3; i++)
        guess.rule.local[i] = sides[i];
    guess.has_grid = grid_scales(surveyor, sides) || grid_measure(surveyor, &guess.rule);
    if (!guess.has_grid) {
        guess.doubts = DOUBT_NO_GRID;
        guess.rule.extents[0] = (struct extent){1, surveyor->dimensions == 1, 1};
        guess.rule.extents[1] = (struct extent){0, surveyor->dimensions > 1, 1};
        guess.rule.extents[2] = (struct extent){0, 0, 1};
    }
    guess_weigh(surveyor, size, &guess);
    return guess;
}

static bool guess_beats(const struct guess *a, const struct guess *b)
{
    return a->doubts != b->doubts ? a->doubts < b->doubts : a->fit > b->fit;
}

static void guesses_offer(struct guesses *guesses, const struct guess *guess)
{
    size_t at = guesses->count;
    guesses->count = MIN_OF(guesses->count + 1, GUESSES_MOST);
    for (; at > 0 && guess_beats(guess, &guesses->items[at - 1]); at--)
        if (at < GUESSES_MOST)
            guesses->items[at] = guesses->items[at - 1];
    if (at < GUESSES_MOST)
        guesses->items[at] = *guess;
}

static void layout_survey(struct surveyor *surveyor, const struct group_sizes *sizes,
                          struct guesses *guesses)
{
    surveyor->single = (struct launch_rule){.dimensions = sizes->dimensions, .local = {1, 1, 1}};
    surveyor->has_single = grid_measure(surveyor, &surveyor->single);
    *guesses = (struct guesses){0};
    for (size_t i = 0; i < sizes->count; i++) {
        struct guess guess = guess_for(surveyor, &sizes->items[i]);
        guesses_offer(guesses, &guess);
        const struct guess *third = &guesses->items[2];
        if (guesses->count > 2 && third->doubts == 0 && third->fit == 1)
            return;
    }
}

static void layouts_survey(struct surveyor *surveyor, const struct group_sizes *sizes,
                           struct guesses *guesses)
{
    struct shape shape = surveyor->subject->shape;
    const struct layout layouts[] = {{shape.m, shape.n, shape.n, false},
                                     {shape.n, shape.m, shape.m, true},
                                     {shape.m, shape.n, shape.k, false}};
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        struct guesses found;
        surveyor->layout = layouts[i];
        layout_survey(surveyor, sizes, &found);
        if (i == 0 || found.items[0].doubts == 0)
            *guesses = found;
        if (guesses->items[0].doubts == 0)
            return;
    }
}

bool guesses_make(const struct subject *subject, struct guesses *guesses, struct error *error)
{
    struct code *code = code_read(subject->source, subject->shape, error);
    struct tracer *tracer =
        code ? tracer_create(code, subject->plan, subject->signature, subject->shape, error) : NULL;
    bool ok = tracer;
    if (ok) {
        struct group_sizes sizes;
        group_sizes_list(code, tracer, subject->plan, subject->signature, &sizes);
        struct surveyor surveyor = {subject, tracer, .dimensions = sizes.dimensions};
        layouts_survey(&surveyor, &sizes, guesses);
    }
    tracer_free(tracer);
    code_free(code);
    return ok;
}
