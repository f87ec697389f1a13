#include "harness/profile/rules.h"

#include <math.h>

/* The design that the advice describes. */
#define TILE_DEPTH 16
#define GROUP_SIZE 256
#define COPY_INSTRUCTIONS 5 /* for each guarded load, besides the load and the store */

/* The words of global memory that go straight into products, and not into a tile. */
static double direct_words(const struct analysis *analysis)
{
    return fmax(0, analysis_words(analysis, SITE_GLOBAL, false) -
                       analysis_words(analysis, SITE_LOCAL, true));
}

static struct short_text floats_shown(double count)
{
    struct short_text shown;
    text_format(shown.text, sizeof shown.text, "%.2g float%s", count,
                count >= 0.995 && count < 1.05 ? "" : "s");
    return shown;
}

static bool is_direct(const struct analysis *analysis)
{
    return direct_words(analysis) > analysis_words(analysis, SITE_GLOBAL, false) / 2;
}

/* Gives a workload, whose local reads are already counted, the copies of square tiles. */
static void copies_add(struct workload *workload, double outputs)
{
    double side = sqrt(workload->group_size * outputs);
    double copies = 2 * workload->fmas / side, steps = workload->fmas / outputs / TILE_DEPTH;
    workload->local_bytes = 2 * side * TILE_DEPTH * sizeof(float);
    workload->local_requests += copies;
    workload->local_passes += copies;
    workload->global_requests = copies;
    workload->global_passes = 1.5 * copies; /* a row of A's tile is half a warp long */
    workload->l2_read_bytes = LINE_BYTES * copies;
    workload->waits = steps;
    workload->barriers = 2 * steps;
    workload->trips = fmax(steps, workload->fmas / 64);
    workload->other_instructions = COPY_INSTRUCTIONS * copies + 4 * workload->trips;
    workload->registers = registers_wanted(outputs, 2 * copies / steps);
}

/* Keeps the number of warps in the grid. */
static void group_resize(struct workload *workload)
{
    workload->groups *= workload_warps_in_group(workload) * WARP_LANES / GROUP_SIZE;
    workload->group_size = GROUP_SIZE;
}

bool tiles_add(struct advice_trial *trial)
{
    const struct analysis *analysis = trial->analysis;
    struct workload *changed = &trial->changed;
    if (changed->fmas == 0 || !is_direct(analysis))
        return false;
    changed->local_requests += changed->global_requests;
    EACH_ACCESS (access, analysis)
        if (access->space == SITE_GLOBAL && !access->writes)
            changed->local_passes += access->passes.ideal;
    group_resize(changed);
    copies_add(changed, analysis->outputs);
    trial->advice.line = analysis->product_line;
    advice_say(trial, "the operands come straight from global memory, %s for each product.",
               floats_shown(direct_words(analysis) / analysis->workload.fmas).text);
    advice_suggest(
        trial,
        "For every %d steps along K, let the work-group copy a tile of A and one of B into "
        "local memory, and multiply from there.%s",
        TILE_DEPTH,
        analysis->outputs > 1 ? " Keep each work-item's rows and columns a work-group's "
                                "side apart, or their reads will collide."
                              : "");
    return true;
}

/* A square of n×n outputs needs 2n operands for n² products. */
bool outputs_add(struct advice_trial *trial)
{
    const struct analysis *analysis = trial->analysis;
    struct workload *changed = &trial->changed;
    if (changed->fmas == 0)
        return false;
    double local = analysis_words(analysis, SITE_LOCAL, false);
    double reads = (local + direct_words(analysis)) / changed->fmas;
    double side = reads > 0.7 ? 4 : 8;
    bool direct = is_direct(analysis);
    if (reads < 0.35 || (direct && side > 4))
        return false;
    double requests_for_word = 1, passes_for_word = 1, requests = 0, passes = 0;
    EACH_ACCESS (access, analysis)
        if (access->space == SITE_LOCAL && !access->writes) {
            requests += access->requests;
            passes += access->passes.ideal;
        }
    if (!direct && local > 0) {
        requests_for_word = requests / local;
        passes_for_word = passes / local;
    }
    workload_divide(changed, analysis->outputs / (side * side));
    group_resize(changed);
    double words = 2 * changed->fmas / side;
    changed->local_requests = direct ? 0 : requests_for_word * words;
    changed->local_passes = direct ? 0 : passes_for_word * words;
    copies_add(changed, side * side);
    if (direct) {
        /* A warp is two rows of the group, so a read of A touches two lines. */
        changed->global_requests = words;
        changed->global_passes = 1.5 * words;
        changed->waits = words / OPERANDS_AHEAD;
        changed->local_requests = changed->local_passes = changed->barriers = 0;
    }
    trial->advice.line = analysis->product_line;
    char why[80];
    if (analysis->outputs < side * side)
        text_format(why, sizeof why, "a work-item makes only %.0f output%s", analysis->outputs,
                    analysis->outputs > 1 ? "s" : "");
    else
        text_format(why, sizeof why, "a work-item's %.0f outputs share few of them",
                    analysis->outputs);
    advice_say(trial, "each product needs %s from memory, because %s.", floats_shown(reads).text,
               why);
    advice_suggest(
        trial,
        "Give each work-item of a 16×16 group %.0f×%.0f outputs, 16 rows and 16 columns "
        "apart. For each k, read %.0f floats of A and %.0f of B into variables, and make "
        "all %.0f products from them.",
        side, side, side, side, side * side);
    return true;
}

bool prefetch_add(struct advice_trial *trial)
{
    const struct analysis *analysis = trial->analysis;
    if (analysis->workload.fmas == 0 || is_direct(analysis))
        return false;
    trial->changed.waits = 0;
    const struct line_access *most = NULL;
    EACH_ACCESS (access, analysis)
        if (access->space == SITE_GLOBAL && !access->writes &&
            (!most || access->words > most->words))
            most = access;
    if (!most)
        return false;
    trial->advice.line = most->line;
    advice_say(trial, "the work-group stands idle while each tile arrives from global memory.");
    advice_suggest(trial, "Read the next tiles into variables, in loops of a fixed length, before "
                          "multiplying these. Store them to local memory afterwards.");
    return true;
}
