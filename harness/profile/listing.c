#include "harness/profile/listing.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CONTEXT_LINES 2
#define LINE_SHOWN 160

struct listing {
    const struct unit *unit;
    const struct gpu_model *gpu;
    struct buffer *out;
};

static const char *const limit_words[LIMIT_COUNT] = {
    [LIMIT_INSTRUCTIONS] = "issuing instructions",
    [LIMIT_LOCAL_MEMORY] = "passes through local memory",
    [LIMIT_GLOBAL_MEMORY] = "global loads and stores, in the first cache",
    [LIMIT_BANDWIDTH] = "the bytes that cross the second cache",
    [LIMIT_WAITING] = "waiting, with too few other warps to run meanwhile",
};

static const char *const residency_words[] = {
    [RESIDENCY_FULL] = "all that fit",
    [RESIDENCY_GROUPS] = "a unit holds no more work-groups",
    [RESIDENCY_LOCAL_MEMORY] = "limited by local memory",
    [RESIDENCY_REGISTERS] = "limited by registers",
    [RESIDENCY_GRID] = "the grid has no more work-groups",
};

/* Appends words of our own, in those of the kernel's language. */
PRINTF_LIKE(2) static void words_write(const struct listing *listing, const char *format, ...)
{
    char text[256];
    va_list list;
    va_start(list, format);
    if (vsnprintf(text, sizeof text, format, list) >= 0) {
        language_reword(listing->unit->source->language, text, sizeof text);
        buffer_add(listing->out, text);
    }
    va_end(list);
}

static bool is_wasteful(const struct line_access *access)
{
    return access_is_uncoalesced(access) || access_has_conflicts(access);
}

static void access_write(const struct listing *listing, const struct line_access *access)
{
    bool local = access->space == SITE_LOCAL;
    struct cost cost = local ? access->passes : access->lines;
    double each = cost.actual / access->requests;
    words_write(listing, "        %s %s %s: %.2g %s for each request, where %.2g would do",
                is_wasteful(access) ? "!" : "^", access->writes ? "writes" : "reads",
                access_name(access), each,
                local ? (each < 1.05 ? "pass" : "passes")
                      : (each < 1.05 ? "cache line" : "cache lines"),
                cost.ideal / access->requests);
    if (access->bytes > sizeof(float))
        buffer_printf(listing->out, " (%zu floats at once)", access->bytes / sizeof(float));
    buffer_add(listing->out, "\n");
}

static bool is_near_an_access(const struct analysis *analysis, int line)
{
    EACH_ACCESS (access, analysis)
        if (access->line > 0 && abs(access->line - line) <= CONTEXT_LINES)
            return true;
    return false;
}

static void source_write(const struct listing *listing, const struct analysis *analysis)
{
    struct finding last = {0};
    const char *rest = buffer_text(&listing->unit->text);
    char text[LINE_SHOWN + 1];
    for (int line = 1; text_take_line(&rest, text, sizeof text); line++) {
        struct finding place = {0};
        if (!is_near_an_access(analysis, line) || !unit_locate(listing->unit, line, &place))
            continue;
        bool is_same_file = strcmp(place.file, last.file) == 0;
        if (is_same_file && place.line == last.line)
            continue; /* the empty line that a unit has after each file */
        if (!is_same_file)
            buffer_printf(listing->out, "  %s\n", place.file);
        else if (place.line != last.line + 1)
            buffer_add(listing->out, "     …\n");
        buffer_printf(listing->out, "  %4d  %s\n", place.line, text);
        EACH_ACCESS (access, analysis)
            if (access->line == line && access->requests > 0)
                access_write(listing, access);
        last = place;
    }
    EACH_ACCESS (access, analysis)
        if (access->requests > 0 && !unit_locate(listing->unit, access->line, &last)) {
            buffer_add(listing->out, "     ?  (the compiler lost this line's number)\n");
            access_write(listing, access);
        }
}

static void figures_write(const struct listing *listing, const struct analysis *analysis)
{
    const struct workload *workload = &analysis->workload;
    struct prediction prediction = workload_predict(workload, listing->gpu);
    words_write(listing, "\n");
    if (workload->fmas > 0) {
        words_write(listing,
                    "  Loads for each FMA  %.2g floats from global memory, %.2g from local\n",
                    analysis_words(analysis, SITE_GLOBAL, false) / workload->fmas,
                    analysis_words(analysis, SITE_LOCAL, false) / workload->fmas);
        words_write(listing, "  Idle lanes          %.0f%%\n",
                    100 * fmax(0, 1 - analysis->lane_use));
    }
    words_write(listing, "  Occupancy           %.0f%% of the warps that a unit can hold (%s)\n",
                100 * prediction.occupancy, residency_words[prediction.residency_limit]);
    words_write(listing,
                "  A work-group        %.0f work-items of about %.0f registers, and %.3g KiB of "
                "local memory\n",
                workload->group_size, workload->registers, workload->local_bytes / KIB);
    if (workload->spills > 0)
        words_write(listing, "  Spills              %.0f floats of private arrays, %s\n",
                    analysis->spilled_floats,
                    analysis->spills_by_index ? "indexed at run time" : "for lack of registers");
    else
        words_write(listing, "  Spills              none\n");
    words_write(listing, "  The limit           %s\n", limit_words[prediction.limit]);
}

/* Numbers the lanes' addresses ÷ `unit` in the order that they first appear. */
static int rank_of(const struct lanes *lanes, int lane, unsigned unit)
{
    int rank = 0;
    for (int first = 0; first < lane; first++) {
        bool is_new = lane_is_active(lanes, first);
        for (int earlier = 0; is_new && earlier < first; earlier++)
            is_new = !lane_is_active(lanes, earlier) ||
                     lanes->addresses[earlier] / unit != lanes->addresses[first] / unit;
        if (is_new && lanes->addresses[first] / unit == lanes->addresses[lane] / unit)
            break;
        rank += is_new;
    }
    return rank;
}

static void picture_write(const struct listing *listing, const struct line_access *worst)
{
    const struct lanes *lanes = &worst->lanes;
    bool local = worst->space == SITE_LOCAL;
    const char *const titles[] = {"lane", local ? "address" : "cache line",
                                  local ? "bank" : "float in it"};
    struct finding place = {0};
    words_write(listing, "\n%s %s %s",
                is_wasteful(worst) ? "The worst access" : "No access wastes much. The costliest",
                worst->writes ? "writes" : "reads", access_name(worst));
    if (unit_locate(listing->unit, worst->line, &place))
        buffer_printf(listing->out, ", at %s:%d", place.file, place.line);
    buffer_add(listing->out, local ? ". Different addresses in one bank take turns:\n"
                                   : ". Each different cache line is a fetch:\n");
    for (int first = 0; first < WARP_LANES; first += WARP_LANES / 2)
        for (size_t row = 0; row < COUNT_OF(titles); row++) {
            buffer_printf(listing->out, "%s  %-12s", row ? "" : "\n", titles[row]);
            for (int lane = first; lane < first + WARP_LANES / 2; lane++) {
                const int values[] = {lane,
                                      rank_of(lanes, lane, local ? sizeof(float) : LINE_BYTES),
                                      (int)(lanes->addresses[lane] / sizeof(float) % BANKS)};
                if (row == 0 || lane_is_active(lanes, lane))
                    buffer_printf(listing->out, "%3d", values[row]);
                else
                    buffer_add(listing->out, "  .");
            }
            buffer_add(listing->out, "\n");
        }
}

/* Of the wasteful accesses, or else of all, the one that takes most passes over the whole grid. */
static const struct line_access *worst_access(const struct analysed_plan *plan, bool only_wasteful)
{
    const struct line_access *worst = NULL;
    double most = 0;
    for (size_t i = 0; i < plan->step_count; i++) {
        const struct analysis *analysis = &plan->steps[i].analysis;
        double warps = analysis->workload.groups * workload_warps_in_group(&analysis->workload);
        EACH_ACCESS (access, analysis)
            if ((!only_wasteful || is_wasteful(access)) && warps * access->passes.actual > most) {
                most = warps * access->passes.actual;
                worst = access;
            }
    }
    return worst || !only_wasteful ? worst : worst_access(plan, false);
}

/* Whether an earlier step, at this shape or an earlier one, launches the same kernel. */
static bool repeats_a_kernel(const struct analysed_plans *plans, const struct analysed_step *step)
{
    for (size_t i = 0; i < plans->count; i++)
        for (size_t j = 0; j < plans->plans[i].step_count; j++)
            if (strcmp(plans->plans[i].steps[j].kernel, step->kernel) == 0)
                return &plans->plans[i].steps[j] != step;
    return false;
}

static void launch_write(const struct listing *listing, const struct analysed_plan *plan,
                         const struct analysed_step *step)
{
    words_write(listing, "\nWhat one warp of 32 work-items does at %s",
                shape_shown(plan->shape).text);
    if (plan->step_count > 1)
        buffer_printf(listing->out, ", in %s", step->name);
    buffer_add(listing->out, ":\n\n");
    source_write(listing, &step->analysis);
    figures_write(listing, &step->analysis);
}

/* The speed may be a measured one, but each step's share is always the model's. */
static void times_write(const struct listing *listing, const struct analysed_plan *plan,
                        double gflops)
{
    buffer_printf(listing->out, "  %-19s %8s ms  %7s GFLOP/s\n", shape_shown(plan->shape).text,
                  text_of_gflops(2e-6 * shape_volume(plan->shape) / gflops).text,
                  text_of_gflops(gflops).text);
    double seconds = plan_seconds(plan, listing->gpu);
    for (size_t i = 0; plan->step_count > 1 && i < plan->step_count; i++)
        buffer_printf(listing->out, "    %5.1f%%  %s\n",
                      100 * step_seconds(&plan->steps[i], listing->gpu) / seconds,
                      plan->steps[i].name);
}

void profile_listing_write(const struct analysed_plans *plans, const struct unit *unit,
                           const struct gpu_model *gpu, const struct profile *profile,
                           struct buffer *out)
{
    const struct listing listing = {unit, gpu, out};
    for (const struct analysed_plan *plan = plans->plans; plan < plans->plans + plans->count;
         plan++)
        for (size_t i = 0; i < plan->step_count; i++)
            if (plan->steps[i].is_launch && !repeats_a_kernel(plans, &plan->steps[i]))
                launch_write(&listing, plan, &plan->steps[i]);
    const struct line_access *worst = worst_access(&plans->plans[0], true);
    if (worst)
        picture_write(&listing, worst);
    buffer_add(out, "\n");
    for (size_t i = 0; i < plans->count; i++)
        times_write(&listing, &plans->plans[i], profile->shapes[i].gflops);
}
