/* First the best guesses are tried as they are. If reading the kernel left doubts, the tile is then
 * measured instead: one work-group is launched alone, and the cells that it writes are counted. */
#include "harness/infer/infer.h"

#include <math.h>

#define GUESSES_TRIED_MOST 3
#define TIMEOUTS_MOST 2
#define TILE_SIDE_LARGEST 256
/* A later launch is the likelier only if its shares written and right add up to this much more. */
#define CLEAR_LEAD 0.2

const struct shape inference_shape = {384, 512, 128};
const struct shape inference_odd_shape = {383, 509, 127};

struct launch_search {
    const struct inference *inference;
    struct inferred *inferred;
    double best_share;
    int timeouts;
    bool aborted;
};

static bool search_is_over(const struct launch_search *search)
{
    return search->inferred->right || search->aborted || search->timeouts == TIMEOUTS_MOST ||
           search->inferred->record.trials == TRIALS_MOST;
}

static struct trial rule_launch(struct launch_search *search, const struct launch_rule *rule)
{
    struct declaration declaration = *search->inference->subject.declaration;
    launch_rule_apply(rule, search->inference->subject.shape, &declaration);
    struct trial trial =
        search->inference->try_launch(search->inference->context, &declaration.geometry);
    search->inferred->record.trials++;
    search->timeouts += trial.outcome == TRIAL_TIMED_OUT;
    search->aborted = trial.outcome == TRIAL_ABORTED;
    return trial;
}

static struct trial rule_try(struct launch_search *search, const struct launch_rule *rule)
{
    bool first = search->inferred->record.trials == 0;
    struct trial trial = rule_launch(search, rule);
    search->inferred->right = trial.outcome == TRIAL_RIGHT;
    double share = trial.written_share + trial.right_share;
    if (first || search->inferred->right || share > search->best_share + CLEAR_LEAD) {
        search->inferred->rule = *rule;
        search->best_share = share;
    }
    return trial;
}

static void guesses_try(struct launch_search *search, const struct guesses *guesses)
{
    const struct guess *best = &guesses->items[0];
    for (size_t i = 0; i < MIN_OF(guesses->count, GUESSES_TRIED_MOST); i++) {
        const struct guess *guess = &guesses->items[i];
        if (search_is_over(search) || (best->doubts == 0 && guess->doubts > 0))
            return;
        struct trial trial = rule_try(search, &guess->rule);
        /* Another size would change nothing: it is the kernel, or the grid, that is wrong. */
        bool size_is_free = guess->doubts == 0 && !guess->uses_local && !guess->displaces_usual;
        if ((size_is_free || !guess->has_grid) && trial.outcome != TRIAL_REFUSED)
            return;
    }
}

/* Tries a tile with each way of laying the dimensions over it. */
static void tile_try(struct launch_search *search, struct launch_rule rule, int rows, int columns)
{
    for (int down = 0; down < MIN_OF(rule.dimensions, 2) && !search_is_over(search); down++) {
        int across = rule.dimensions == 1 ? 0 : 1 - down;
        rule.extents[down].rows = rows;
        rule.extents[across].columns = columns;
        rule_try(search, &rule);
        rule.extents[down].rows = rule.extents[across].columns = 0;
    }
}

/* Returns whether the work-group's size was borne out, so that no other need be measured. */
static bool tile_measure(struct launch_search *search, struct launch_rule rule, bool is_likeliest)
{
    for (int i = 0; i < 3; i++)
        rule.extents[i] = (struct extent){.items = rule.local[i]};
    struct trial alone = rule_launch(search, &rule);
    if (alone.outcome == TRIAL_RIGHT) {
        search->inferred->right = true;
        search->inferred->rule = rule;
    }
    struct shape shape = search->inference->subject.shape;
    int cells = (int)lround(alone.written_share * shape.m * shape.n);
    bool computes = cells > 0 && alone.right_share >= alone.written_share;
    if (alone.outcome != TRIAL_WRONG || !(computes || is_likeliest))
        return false;
    for (int side = (int)sqrt(cells); side > 0 && cells / side <= TILE_SIDE_LARGEST; side--) {
        if (cells % side != 0)
            continue;
        tile_try(search, rule, side, cells / side);
        if (side * side != cells)
            tile_try(search, rule, cells / side, side);
        if (!computes)
            break;
    }
    return computes;
}

bool launch_infer(const struct inference *inference, struct inferred *inferred, struct error *error)
{
    *inferred = (struct inferred){.record.origin = LAUNCH_INFERRED};
    struct guesses guesses;
    if (!guesses_make(&inference->subject, &guesses, error))
        return false;
    struct launch_search search = {.inference = inference, .inferred = inferred};
    guesses_try(&search, &guesses);
    size_t tried = (size_t)inferred->record.trials;
    bool in_doubt = guesses.items[0].doubts > 0;
    for (size_t i = 0; in_doubt && i < guesses.count && !search_is_over(&search); i++) {
        if (!inference->subject.declaration->has_global)
            in_doubt = !tile_measure(&search, guesses.items[i].rule, i == 0);
        else if (i >= tried)
            rule_try(&search, &guesses.items[i].rule);
    }
    launch_rule_spell(&inferred->rule, &inferred->record);
    return true;
}
