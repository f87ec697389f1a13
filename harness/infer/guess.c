#include "harness/infer/guess.h"

#include "harness/infer/grid.h"
#include "harness/infer/group_size.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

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

#define WARP_LANES 32
#define COALESCING_GAIN_LEAST 1.25 /* for which the more usual size is given up */

/* A kernel with no edge checks is right only where its tile divides C, so it gets a longer tile
 * only for a large gain, and none longer than a warp needs. */
#define UNCHECKED_GAIN_LEAST 2

/* The cells of C that the first group should store to. */
struct group_tile {
    int64_t rows, columns;
    int64_t items;
    bool scattered; /* they are no rectangle */
    bool overhangs; /* a kernel with no edge checks would overrun an aligned shape */
};

static struct group_tile tile_of(const struct launch_rule *rule, const struct indexing *indexing)
{
    struct group_tile tile = {indexing->rows, indexing->columns, 1, rule->interleaved, false};
    for (int i = 0; i < rule->dimensions; i++) {
        struct extent extent = extent_as_indexed(rule->extents[i], indexing);
        int64_t repeats = rule->local[i] / extent.items;
        bool both = extent.rows && extent.columns;
        if (extent.rows)
            tile.rows = extent.rows * (both ? 1 : repeats);
        if (extent.columns)
            tile.columns = extent.columns * repeats;
        tile.items *= rule->local[i];
        tile.overhangs |= !both && (extent.rows + extent.columns) * repeats > SHAPE_ALIGNMENT;
        tile.scattered |= both && repeats > 1;
    }
    return tile;
}

static int tile_doubts(struct group_tile tile, const struct indexing *indexing,
                       const struct trace *first, const struct trace *last)
{
    /* A group that adds up its cells together leaves the storing to a few work-items. */
    if (first->uses_local && first->stored > 0 && last->stored == 0 &&
        tile.rows * tile.columns < tile.items)
        return 0;
    bool counts = first->lost || first->stored * tile.items == tile.rows * tile.columns;
    int64_t corner_cell = (tile.rows - 1) * indexing->pitch + tile.columns - 1;
    bool corner =
        last->lost || tile.scattered || (last->stored > 0 && last->highest == corner_cell);
    return (counts ? 0 : DOUBT_WRONG_COUNT) + (corner ? 0 : DOUBT_WRONG_CORNER);
}

/* Whether a global size that the declaration gives is the one that this launch has anyway. */
static bool grid_is_as_declared(const struct declaration *declaration, const struct work_item *item)
{
    bool agrees = true;
    for (int i = 0; declaration->has_global && i < 3; i++)
        agrees =
            agrees && (declaration->geometry.global[i] - 1) / (size_t)item->local_size[i] + 1 ==
                          (size_t)item->group_count[i];
    return agrees;
}

static struct guess guess_for(const struct grid_finder *finder,
                              const struct declaration *declaration, const struct group_size *size)
{
    struct guess guess = {0};
    guess.has_grid = grid_find(finder, size->sides, &guess.rule);
    struct work_item item = grid_first_item(finder, &guess.rule);
    struct trace first = tracer_follow(finder->tracer, &item);
    for (int i = 0; i < 3; i++)
        item.local[i] = size->sides[i] - 1;
    struct trace last = tracer_follow(finder->tracer, &item);
    struct group_tile tile = tile_of(&guess.rule, &finder->indexing);

    guess.doubts = DOUBT_NO_GRID;
    if (guess.has_grid)
        guess.doubts = tile_doubts(tile, &finder->indexing, &first, &last) +
                       (grid_is_as_declared(declaration, &item) ? 0 : DOUBT_DECLARED_GRID);
    guess.doubts += first.leaves_local || last.leaves_local ? DOUBT_LEAVES_LOCAL : 0;
    guess.uses_local = first.uses_local;
    guess.is_traced = !first.lost && !last.lost;
    guess.fit = first.uses_local ? MAX_OF(first.local_reached, last.local_reached) : 1;
    guess.fit -= UNUSUAL_SIZE_COST * group_size_is_unusual(size) + OVERHANG_COST * tile.overhangs;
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

static void sizes_rank(const struct grid_finder *finder, const struct declaration *declaration,
                       const struct group_sizes *sizes, struct guesses *guesses)
{
    *guesses = (struct guesses){0};
    for (size_t i = 0; i < sizes->count; i++) {
        struct guess guess = guess_for(finder, declaration, &sizes->items[i]);
        guesses_offer(guesses, &guess);
        const struct guess *third = &guesses->items[2];
        if (guesses->count > 2 && third->doubts == 0 && third->fit == 1)
            return;
    }
}

/* How many cache lines a GPU fetches for one read of A or B by the group's first 32 work-items,
 * on average. They run in step, so each one's nth read is taken to be the same read. */
static double lines_per_read(const struct grid_finder *finder, const struct launch_rule *rule)
{
    struct trace lanes[WARP_LANES];
    struct work_item item = grid_first_item(finder, rule);
    int lines = 0, reads = 1;
    for (int lane = 0; lane < WARP_LANES; lane++) {
        for (int i = 0, rest = lane; i < 3; rest /= rule->local[i++])
            item.local[i] = rest % rule->local[i];
        lanes[lane] = tracer_follow(finder->tracer, &item);
        reads = MAX_OF(reads, lanes[lane].read_count);
        for (int read = 0; read < lanes[lane].read_count; read++) {
            int other = 0;
            while (other < lane && (read >= lanes[other].read_count ||
                                    lanes[other].lines_read[read] != lanes[lane].lines_read[read]))
                other++;
            lines += other == lane;
        }
        if (lanes[lane].lost)
            return INFINITY;
    }
    return (double)lines / reads;
}

/* Whether the work-items of a group beyond the grid's end store nothing. */
static bool edges_are_checked(const struct grid_finder *finder, const struct launch_rule *rule)
{
    for (int i = 0; i < rule->dimensions; i++) {
        struct work_item item = grid_first_item(finder, rule);
        item.group[i] = item.group_count[i]++;
        if (tracer_follow(finder->tracer, &item).stored > 0)
            return false;
    }
    return true;
}

static bool tile_grows_past_a_warp(const struct indexing *indexing, const struct guess *guess,
                                   const struct guess *usual)
{
    struct group_tile tile = tile_of(&guess->rule, indexing),
                      before = tile_of(&usual->rule, indexing);
    return tile.rows > MAX_OF(before.rows, WARP_LANES) ||
           tile.columns > MAX_OF(before.columns, WARP_LANES);
}

/* Where other sizes are as sound as the best, puts the one that reads the fewest lines before it.
 * No larger group is taken, as a GPU might lack the registers for it. */
static void coalesced_prefer(const struct grid_finder *finder,
                             const struct declaration *declaration, const struct group_sizes *sizes,
                             struct guesses *guesses)
{
    const struct guess usual = guesses->items[0];
    int usual_items = usual.rule.local[0] * usual.rule.local[1] * usual.rule.local[2];
    bool checked = edges_are_checked(finder, &usual.rule);
    double fewest = lines_per_read(finder, &usual.rule) /
                    (checked ? COALESCING_GAIN_LEAST : UNCHECKED_GAIN_LEAST);
    struct guess best = usual;
    for (size_t i = 0; i < sizes->count && fewest > 1 && isfinite(fewest); i++) {
        const struct group_size *size = &sizes->items[i];
        int items = size->sides[0] * size->sides[1] * size->sides[2];
        if (items < WARP_LANES || items > usual_items || group_size_is_unusual(size))
            continue;
        struct guess guess = guess_for(finder, declaration, size);
        if (!guess.is_traced || guess_beats(&usual, &guess) ||
            (!checked && tile_grows_past_a_warp(&finder->indexing, &guess, &usual)))
            continue;
        double lines = lines_per_read(finder, &guess.rule);
        if (lines < fewest) {
            fewest = lines;
            best = guess;
            best.displaces_usual = true;
        }
    }
    if (!best.displaces_usual)
        return;
    guesses->count = MIN_OF(guesses->count + 1, GUESSES_MOST);
    memmove(&guesses->items[1], &guesses->items[0], (guesses->count - 1) * sizeof best);
    guesses->items[0] = best;
}

static void indexings_rank(struct grid_finder *finder, const struct declaration *declaration,
                           const struct group_sizes *sizes, struct guesses *guesses)
{
    struct shape shape = finder->shape;
    const struct indexing indexings[] = {{shape.m, shape.n, shape.n, false},
                                         {shape.n, shape.m, shape.m, true},
                                         {shape.m, shape.n, shape.k, false}};
    for (size_t i = 0; i < COUNT_OF(indexings); i++) {
        struct guesses found;
        grid_finder_set_indexing(finder, indexings[i]);
        sizes_rank(finder, declaration, sizes, &found);
        if (i == 0 || found.items[0].doubts == 0)
            *guesses = found;
        if (guesses->items[0].doubts == 0) {
            coalesced_prefer(finder, declaration, sizes, guesses);
            return;
        }
    }
}

static struct call_values arguments_of(const struct subject *subject)
{
    struct call_values values = {
        .count = MIN_OF(subject->signature->parameter_count, COUNT_OF(values.items))};
    size_t scalars = 0, pointers = 0;
    for (size_t i = 0; i < values.count; i++) {
        bool is_pointer = subject->signature->parameters[i].space != SPACE_PRIVATE;
        if (is_pointer && ++pointers <= ARRAY_C)
            values.items[i] = (struct value){.known = true, .array = (int)pointers, .stride = 1};
        else if (!is_pointer && scalars < subject->declaration->scalar_count)
            values.items[i] = value_known(subject->declaration->scalars[scalars++].whole);
    }
    return values;
}

bool guesses_make(const struct subject *subject, struct guesses *guesses, struct error *error)
{
    struct code *code = code_read(subject->source, subject->shape, error);
    if (!code)
        return false;
    struct call_values arguments = arguments_of(subject);
    struct tracer *tracer =
        tracer_create(code, subject->declaration->kernel, &arguments, subject->shape);
    bool ok = tracer || error_memory(error);
    if (ok) {
        struct group_sizes sizes;
        group_sizes_list(&tracer->outline, subject->declaration, subject->signature, &sizes);
        struct grid_finder finder = {tracer, subject->shape, .dimensions = sizes.dimensions};
        indexings_rank(&finder, subject->declaration, &sizes, guesses);
    }
    free(tracer);
    code_free(code);
    return ok;
}
