#include "harness/profile/rules.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Neighbours that are further apart than this, in bytes, are in different rows. */
#define MATRIX_ROW_LEAST 512
#define TILE_ROW_LEAST 64

/* The first lane whose address differs from those before it, or else the first lane. */
static int first_change(const struct line_access *access)
{
    const struct lanes *lanes = &access->lanes;
    int first = __builtin_ctz(lanes->active);
    for (int lane = first; lane < WARP_LANES; lane++)
        if (lane_is_active(lanes, lane) && lanes->addresses[lane] != lanes->addresses[first])
            return lane;
    return first;
}

static long stride_of(const struct line_access *access)
{
    const uint32_t *addresses = access->lanes.addresses;
    return labs((long)addresses[first_change(access)] -
                (long)addresses[__builtin_ctz(access->lanes.active)]);
}

static double waste_of(const struct line_access *access)
{
    return access->passes.actual - access->passes.ideal;
}

static const struct line_access *worst_of(const struct analysis *analysis,
                                          bool (*counts)(const struct line_access *))
{
    const struct line_access *worst = NULL;
    EACH_ACCESS (access, analysis)
        if (counts(access) && (!worst || waste_of(access) > waste_of(worst)))
            worst = access;
    return worst;
}

static const char *verb_of(const struct line_access *access)
{
    return access->writes ? "writing" : "reading";
}

/* Whether neighbours in dimension 0 write side by side, as they should. */
static bool writes_along_rows(const struct analysis *analysis)
{
    EACH_ACCESS (access, analysis)
        if (access->space == SITE_GLOBAL && access->writes && first_change(access) == 1 &&
            stride_of(access) < MATRIX_ROW_LEAST)
            return true;
    return false;
}

static const char *cure_for_rows_apart(const struct analysis *analysis, bool copies)
{
    if (copies)
        return "Let dimension 0 run along a row, so that neighbouring work-items copy "
               "neighbouring elements of the tile.";
    if (analysis->workload.fmas == 0)
        return "Transpose through a tile in local memory, so that both the reads and the writes "
               "run along rows.";
    if (writes_along_rows(analysis))
        return "Read B as it is given, with k as its row, and not a transposed copy. On a GPU it "
               "is neighbours' reads that must lie side by side, and not one work-item's.";
    return "Let dimension 0 run along a row of C: take the column from id 0 and the row from id 1, "
           "and swap the sizes in the launch to match.";
}

static void uncoalesced_explain(struct advice_trial *trial, const struct line_access *worst)
{
    const struct analysis *analysis = trial->analysis;
    long stride = stride_of(worst);
    bool copies = !worst->writes && analysis_words(analysis, SITE_LOCAL, true) > worst->words / 4;
    bool are_neighbours = first_change(worst) == 1 && analysis->group_width > 1;
    char why[120];
    if (stride >= MATRIX_ROW_LEAST && are_neighbours) {
        text_format(why, sizeof why, "neighbouring work-items %s different rows",
                    worst->writes ? "write" : "read");
        advice_suggest(trial, "%s", cure_for_rows_apart(analysis, copies));
    } else if (stride < MATRIX_ROW_LEAST && stride > worst->bytes) {
        text_format(why, sizeof why, "neighbouring work-items are %ld floats apart",
                    stride / (long)sizeof(float));
        advice_suggest(trial,
                       "Let neighbouring work-items take neighbouring floats, with each one's own "
                       "columns a work-group's width apart. Or use a float4 pointer where the rows "
                       "are aligned: vload4 is made as four separate reads.");
    } else {
        text_format(why, sizeof why, "the 32 work-items of a warp lie in several rows");
        advice_suggest(trial, copies
                                  ? "Make the tile and the work-group wider, so that a warp "
                                    "copies one or two long rows."
                                  : "Make the work-group 32 wide in dimension 0, as in 32×8, and "
                                    "let that dimension run along a row of C.");
    }
    advice_say(trial, "%s %s %s %.0f cache lines where %.0f would do: %s.", verb_of(worst),
               access_name(worst), worst->writes ? "touches" : "fetches",
               worst->lines.actual / worst->requests, worst->lines.ideal / worst->requests, why);
}

bool uncoalesced_remove(struct advice_trial *trial)
{
    const struct line_access *worst = worst_of(trial->analysis, access_is_uncoalesced);
    if (!worst)
        return false;
    EACH_ACCESS (access, trial->analysis) {
        if (!access_is_uncoalesced(access))
            continue;
        trial->changed.global_passes -= waste_of(access);
        if (access->writes)
            trial->changed.l2_written_bytes -=
                fmax(0, SECTOR_BYTES * access->lines.actual - LINE_BYTES * access->lines.ideal);
    }
    trial->advice.line = worst->line;
    uncoalesced_explain(trial, worst);
    return true;
}

/* Lanes collide either along one row of a tile, or down several. Each has its own cure. */
static bool collides_along_row(const struct line_access *access)
{
    long stride = stride_of(access);
    return access_has_conflicts(access) && stride > access->bytes &&
           stride < TILE_ROW_LEAST + access->bytes - 4;
}

static bool collides_down_rows(const struct line_access *access)
{
    return access_has_conflicts(access) && !collides_along_row(access);
}

/* Rows of an odd length would break the vector accesses to the same array. */
static bool array_is_wide(const struct analysis *analysis, const struct line_access *access)
{
    EACH_ACCESS (other, analysis)
        if (other->space == SITE_LOCAL && other->needs_alignment &&
            strcmp(other->name, access->name) == 0)
            return true;
    return access->bytes > sizeof(float);
}

static void conflict_cure_add(struct advice_trial *trial, const struct line_access *access)
{
    char cure[200];
    bool is_wide = array_is_wide(trial->analysis, access);
    if (collides_along_row(access))
        text_format(cure, sizeof cure,
                    "In %s, neighbours are %ld floats apart: give them neighbouring %s, with each "
                    "one's own a work-group's width apart.",
                    access_name(access), stride_of(access) / (long)sizeof(float),
                    access->bytes == 16 ? "float4s" : "columns");
    else
        text_format(
            cure, sizeof cure,
            "Make the rows of %s %s longer, as in [32][%d], so that each starts in another bank.",
            access_name(access), is_wide ? "four floats" : "one float", is_wide ? 36 : 33);
    text_join(trial->advice.remedy, sizeof trial->advice.remedy, " ", cure);
}

bool bank_conflicts_remove(struct advice_trial *trial)
{
    const struct line_access *worst = worst_of(trial->analysis, access_has_conflicts);
    if (!worst)
        return false;
    EACH_ACCESS (access, trial->analysis)
        trial->changed.local_passes -= access_has_conflicts(access) ? waste_of(access) : 0;
    trial->advice.line = worst->line;
    advice_say(trial,
               "%s %s takes %.2g passes through the banks where %.2g would do: work-items of one "
               "warp want different addresses in one bank.",
               verb_of(worst), access_name(worst), worst->passes.actual / worst->requests,
               worst->passes.ideal / worst->requests);
    conflict_cure_add(trial, worst);
    const struct line_access *other = worst_of(
        trial->analysis, collides_along_row(worst) ? collides_down_rows : collides_along_row);
    if (other && waste_of(other) > waste_of(worst) / 8)
        conflict_cure_add(trial, other);
    return true;
}

static bool idle_copy_remove(struct advice_trial *trial)
{
    const struct line_access *worst = NULL;
    struct workload *changed = &trial->changed;
    EACH_ACCESS (access, trial->analysis) {
        double use = access->full_requests / access->requests;
        bool local = access->space == SITE_LOCAL;
        if (!(use <= 0.5))
            continue;
        *(local ? &changed->local_requests : &changed->global_requests) -=
            (1 - use) * access->requests;
        *(local ? &changed->local_passes : &changed->global_passes) -=
            access->passes.actual - access->full_requests;
        if (!local && (!worst || access->requests > worst->requests))
            worst = access;
    }
    if (!worst)
        return false;
    changed->waits = fmin(changed->waits, fmax(changed->barriers, changed->global_requests));
    trial->advice.line = worst->line;
    advice_say(trial, "only %.0f of a warp's 32 lanes take part in %s %s.",
               WARP_LANES * worst->full_requests / worst->requests, verb_of(worst),
               access_name(worst));
    advice_suggest(trial, "Share the copy among all the work-items of the group, an element each.");
    return true;
}

/* In most calls, an average warp has nothing to move. */
static bool small_group_copies_remove(struct advice_trial *trial)
{
    const struct analysis *analysis = trial->analysis;
    struct workload *changed = &trial->changed;
    if (changed->global_requests >= 0.6 * analysis->group_copies)
        return false;
    changed->other_instructions -= GROUP_COPY_INSTRUCTIONS * analysis->group_copies;
    changed->waits = fmin(changed->waits, changed->barriers / 2);
    trial->advice.line = analysis->group_copy_line;
    advice_say(trial, "each of these copies has work for only a few work-items, but all must make "
                      "the call, and one copy ends before the next begins.");
    advice_suggest(trial, "Copy each tile by plain assignments, an element for each work-item, and "
                          "then call barrier(CLK_LOCAL_MEM_FENCE).");
    return true;
}

bool idle_lanes_remove(struct advice_trial *trial)
{
    const struct analysis *analysis = trial->analysis;
    if (analysis->lane_use > 0.9)
        return small_group_copies_remove(trial) || idle_copy_remove(trial);
    double size = analysis->workload.group_size;
    trial->changed.groups *= analysis->lane_use;
    trial->advice.line = analysis->product_line;
    advice_say(trial, "only %.0f of a warp's 32 lanes multiply, in work-groups of %.0f.",
               WARP_LANES * analysis->lane_use, size);
    advice_suggest(trial, fmod(size, WARP_LANES) > 0
                              ? "Make the work-group's size a multiple of 32, such as 16×16."
                              : "Give every work-item of the group a share of the products.");
    return true;
}

bool repeated_stores_remove(struct advice_trial *trial)
{
    const struct analysis *analysis = trial->analysis;
    struct workload *changed = &trial->changed;
    const struct line_access *worst = NULL;
    EACH_ACCESS (access, analysis)
        if (access->space == SITE_GLOBAL && access->writes &&
            (!worst || access->words > worst->words))
            worst = access;
    if (!worst || changed->fmas == 0 || worst->words < changed->fmas / 48)
        return false;
    EACH_ACCESS (access, analysis)
        if (access->space == SITE_GLOBAL && strcmp(access->name, worst->name) == 0 &&
            (access->writes || worst->name[0])) {
            changed->global_requests -= access->requests;
            changed->global_passes -= access->passes.actual;
        }
    changed->l2_written_bytes = 0;
    changed->waits = fmin(changed->waits, changed->global_requests / OPERANDS_AHEAD);
    trial->advice.line = worst->line;
    advice_say(trial, "%s is written again and again, and each write makes the next reads wait.",
               access_name(worst));
    advice_suggest(trial, "Keep the sum in a variable, and write it once at the end.");
    return true;
}

bool spills_remove(struct advice_trial *trial)
{
    const struct analysis *analysis = trial->analysis;
    if (analysis->workload.spills == 0)
        return false;
    trial->changed.spills = 0;
    trial->advice.line = analysis->spill_line;
    if (analysis->spills_by_index) {
        advice_say(trial,
                   "a private array of %.0f floats is indexed by a value that is known only at run "
                   "time, so it lives in memory and not in registers.",
                   analysis->spilled_floats);
        advice_suggest(trial, "Index it only by the counters of short loops that can be unrolled.");
    } else {
        advice_say(trial,
                   "%.0f sums do not fit in a work-item's %.0f registers, so some spill to memory, "
                   "and the compiler may put them all there.",
                   analysis->outputs, analysis->workload.registers);
        advice_suggest(trial, "Give each work-item at most 8×8 or 16×8 outputs, in a work-group of "
                              "at most 256.");
    }
    return true;
}

bool narrow_reads_remove(struct advice_trial *trial)
{
    const struct line_access *worst = NULL;
    trial->changed.local_passes = 0;
    trial->changed.local_requests = trial->analysis->local_requests_if_aligned;
    double most = 0;
    EACH_ACCESS (access, trial->analysis) {
        double saved = access->passes.actual - access->passes_if_aligned;
        trial->changed.local_passes += access->passes_if_aligned;
        if (access->space == SITE_LOCAL && saved > most) {
            worst = access;
            most = saved;
        }
    }
    if (!worst)
        return false;
    trial->advice.line = worst->line;
    advice_say(
        trial,
        "neighbouring floats of %s are %s one at a time: the compiler cannot prove that they "
        "are aligned.",
        access_name(worst), worst->writes ? "written" : "read");
    advice_suggest(trial, "Declare each tile with __attribute__((aligned(16))), and it will move "
                          "several at once.");
    return true;
}

bool inner_tests_remove(struct advice_trial *trial)
{
    const struct analysis *analysis = trial->analysis;
    if (analysis->workload.fmas == 0 || analysis->inner_tests < analysis->workload.fmas / 2)
        return false;
    trial->changed.other_instructions -= analysis->inner_tests;
    trial->advice.line = analysis->inner_test_line;
    advice_say(trial, "tests take %.2g instructions for each product.",
               analysis->inner_tests / analysis->workload.fmas);
    advice_suggest(trial, "Test the edges once for each tile, or store zeros beyond them, so that "
                          "the innermost loops need no test.");
    return true;
}

bool low_occupancy_remove(struct advice_trial *trial)
{
    struct workload *changed = &trial->changed;
    struct prediction now = workload_predict(changed, trial->gpu);
    if (now.occupancy > 0.5)
        return false;
    char why[120];
    if (now.residency_limit == RESIDENCY_GRID) {
        text_format(why, sizeof why, "the grid has only %.0f work-group%s for %.0f units",
                    changed->groups, changed->groups > 1 ? "s" : "", trial->gpu->units);
        advice_suggest(trial, "Launch many more work-groups, each with a smaller part of C.");
        workload_divide(changed, ceil(16 * trial->gpu->units / changed->groups));
    } else if (now.residency_limit == RESIDENCY_LOCAL_MEMORY) {
        text_format(why, sizeof why, "each work-group takes %.0f KiB of local memory",
                    changed->local_bytes / KIB);
        advice_suggest(trial, "Halve the tiles' depth along K.");
        changed->local_bytes /= 2;
    } else if (now.residency_limit == RESIDENCY_GROUPS) {
        text_format(why, sizeof why, "it holds at most %.0f work-groups, even of size %.0f",
                    trial->gpu->groups, changed->group_size);
        advice_suggest(trial, "Use work-groups of 128 to 256 work-items.");
        changed->groups *= workload_warps_in_group(changed) * WARP_LANES / 256;
        changed->local_bytes *= 2;
        changed->group_size = 256;
    } else {
        return false;
    }
    advice_say(trial, "Each unit of the GPU runs only %.0f%% of the warps that it could: %s.",
               100 * now.occupancy, why);
    return true;
}
