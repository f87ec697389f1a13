#include "harness/profile/analysis.h"

#include "harness/profile/predict.h"
#include "harness/profile/requests.h"
#include "harness/profile/traffic.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Instructions for each, with the selecting and branching that go with it. */
#define TEST_INSTRUCTIONS 2
#define DIVISION_INSTRUCTIONS 20
#define TRIP_INSTRUCTIONS 4
/* The cache looks up about this many lines in the time of a pass. */
#define LINES_IN_A_PASS 3.5
#define WARPS_MOST 64

/* Sums over the recorded warps, until analysis_finish divides them. */
struct counting {
    const struct recording *record;
    struct compiled compiled;
    struct warp_requests requests;
    struct traffic traffic;
    double *runs; /* for each site: the most by any lane of this warp */
    struct analysis *analysis;
    double warps, lane_fmas, busiest_product;
};

static struct line_access *access_for(struct analysis *analysis, const struct record_site *site)
{
    struct line_access wanted = {(int)site->line, .space = site->space,
                                 .writes = site->kind != SITE_LOAD};
    memcpy(wanted.name, site->name, sizeof wanted.name);
    struct line_access *alike = NULL;
    for (size_t i = 0; i < analysis->access_count; i++) {
        struct line_access *next = &analysis->accesses[i];
        if (next->space != wanted.space || next->writes != wanted.writes)
            continue;
        if (next->line == wanted.line && strcmp(next->name, wanted.name) == 0)
            return next;
        alike = next;
    }
    /* When the table is nearly full, the last places are kept for kinds not yet seen. */
    if (alike && analysis->access_count + 4 >= ACCESSES_MOST)
        return alike;
    analysis->accesses[analysis->access_count] = wanted;
    return &analysis->accesses[analysis->access_count++];
}

static void cost_add(struct cost *sum, struct cost part, double weight)
{
    sum->actual += weight * part.actual;
    sum->ideal += weight * part.ideal;
}

static void request_count(struct analysis *analysis, const struct warp_request *request)
{
    struct line_access *access = access_for(analysis, request->site);
    struct cost passes = passes_count(&request->lanes, request->bytes);
    if (access->space == SITE_GLOBAL) {
        struct cost lines = lines_count(&request->lanes, request->bytes);
        passes.actual = fmax(passes.actual, lines.actual / LINES_IN_A_PASS);
        cost_add(&access->lines, lines, request->weight);
    }
    access->needs_alignment |= request->site->alignment > sizeof(float);
    access->requests += request->weight;
    access->full_requests +=
        request->weight * __builtin_popcount(request->lanes.active) / WARP_LANES;
    access->words += request->weight * request->bytes / sizeof(float);
    cost_add(&access->passes, passes, request->weight);
    double waste = request->weight * (passes.actual - passes.ideal);
    if (!access->bytes || waste > access->waste) {
        access->lanes = request->lanes;
        access->bytes = request->bytes;
        access->waste = waste;
    }
}

static bool memory_count(struct counting *counting, struct warp_events warp, struct error *error)
{
    struct analysis *analysis = counting->analysis;
    struct warp_requests *requests = &counting->requests;
    if (!requests_gather(counting->record, &counting->compiled, warp, requests, error) ||
        !requests_join(requests, 16, error))
        return false;
    for (const struct warp_request *next = requests->list; next < requests->list + requests->count;
         next++)
        if (next->bytes && next->site->space == SITE_LOCAL) {
            access_for(analysis, next->site)->passes_if_aligned +=
                next->weight * passes_count(&next->lanes, next->bytes).actual;
            analysis->local_requests_if_aligned += next->weight;
        }
    if (!requests_join(requests, 0, error))
        return false;
    for (size_t i = 0; i < requests->count; i++)
        if (requests->list[i].bytes)
            request_count(analysis, &requests->list[i]);
    return traffic_add(&counting->traffic, requests, error);
}

static bool is_product(const struct record_site *site)
{
    return site->kind == SITE_FMA || site->kind == SITE_MULTIPLY;
}

static void runs_find(struct counting *counting, struct warp_events warp)
{
    double barriers = 0, most_barriers = 0;
    memset(counting->runs, 0, counting->record->launch.site_count * sizeof *counting->runs);
    for (const struct record_event *event = warp.first; event < warp.end; event++) {
        if (event->kind == EVENT_ITEM)
            barriers = 0;
        else if (event->kind == EVENT_BARRIER)
            most_barriers = fmax(most_barriers, barriers += event->weight);
        if (event->kind != EVENT_TOTAL)
            continue;
        counting->runs[event->site] = fmax(counting->runs[event->site], event->weight);
        if (is_product(&counting->record->sites[event->site]))
            counting->lane_fmas += event->weight;
    }
    counting->analysis->workload.barriers += most_barriers;
}

/* Whether these runs are the most so far. */
static bool is_busiest(double runs, double *most)
{
    bool is_more = runs > *most;
    *most = fmax(*most, runs);
    return is_more;
}

/* How often the warp runs what the compiler leaves of a site. */
static double runs_compiled(const struct counting *counting, size_t index)
{
    const struct compiled_site *made = &counting->compiled.sites[index];
    enum site_kind kind = counting->record->sites[index].kind;
    if (kind == SITE_LOOP)
        return made->unrolled == UNROLL_WHOLLY ? 0 : counting->runs[index] / made->unrolled;
    bool may_vanish = kind == SITE_TEST || kind == SITE_DIVISION;
    return may_vanish && made->vanishes ? 0 : counting->runs[index];
}

/* A warp runs an instruction if any of its lanes does. */
static void instructions_count(struct counting *counting)
{
    struct analysis *analysis = counting->analysis;
    struct workload *workload = &analysis->workload;
    double of_kind[SITE_KINDS] = {0}, most_tests = 0, most_spills = 0;
    for (size_t i = 0; i < counting->record->launch.site_count; i++) {
        const struct record_site *site = &counting->record->sites[i];
        const struct compiled_site *made = &counting->compiled.sites[i];
        double runs = runs_compiled(counting, i);
        of_kind[site->kind] += runs;
        if (is_product(site) && is_busiest(runs, &counting->busiest_product))
            analysis->product_line = (int)site->line;
        if (site->kind == SITE_TEST && is_busiest(runs, &most_tests))
            analysis->inner_test_line = (int)site->line;
        if (site->kind == SITE_GROUP_COPY && runs > 0)
            analysis->group_copy_line = (int)site->line;
        if (made->spills && is_busiest(runs, &most_spills)) {
            analysis->spill_line = (int)site->line;
            analysis->spilled_floats = site->bytes / (double)sizeof(float);
            analysis->spills_by_index = true;
        }
        workload->spills += made->spills ? runs : 0;
        workload->other_instructions += made->selects ? runs * site->bytes / sizeof(float) : 0;
    }
    analysis->group_copies += of_kind[SITE_GROUP_COPY];
    /* The compiler fuses a multiplication with the addition that follows it. */
    workload->fmas += of_kind[SITE_FMA] + of_kind[SITE_MULTIPLY];
    workload->trips += of_kind[SITE_LOOP];
    analysis->inner_tests += TEST_INSTRUCTIONS * of_kind[SITE_TEST];
    workload->other_instructions +=
        fmax(0, of_kind[SITE_ADD] - of_kind[SITE_MULTIPLY]) +
        TEST_INSTRUCTIONS * of_kind[SITE_TEST] + DIVISION_INSTRUCTIONS * of_kind[SITE_DIVISION] +
        TRIP_INSTRUCTIONS * of_kind[SITE_LOOP] + GROUP_COPY_INSTRUCTIONS * of_kind[SITE_GROUP_COPY];
}

/* A warp ends where an item of another begins, or one of its own comes again. */
static const struct record_event *warp_end(const struct record_event *first,
                                           const struct record_event *end)
{
    uint32_t item = first->value;
    for (const struct record_event *event = first + 1; event < end; event++) {
        if (event->kind != EVENT_ITEM)
            continue;
        if (event->value <= item || event->value / WARP_LANES != item / WARP_LANES)
            return event;
        item = event->value;
    }
    return end;
}

static void averages_take(struct counting *counting)
{
    struct analysis *analysis = counting->analysis;
    struct workload *workload = &analysis->workload;
    double share = 1 / counting->warps;
    analysis->lane_use =
        workload->fmas > 0 ? counting->lane_fmas / (WARP_LANES * workload->fmas) : 1;
    double *sums[] = {&workload->fmas,         &workload->other_instructions,
                      &workload->spills,       &workload->barriers,
                      &workload->trips,        &analysis->inner_tests,
                      &analysis->group_copies, &analysis->local_requests_if_aligned};
    for (size_t i = 0; i < COUNT_OF(sums); i++)
        *sums[i] *= share;
    for (size_t i = 0; i < analysis->access_count; i++) {
        struct line_access *access = &analysis->accesses[i];
        double *amounts[] = {&access->requests,          &access->words,
                             &access->passes.actual,     &access->passes.ideal,
                             &access->lines.actual,      &access->lines.ideal,
                             &access->passes_if_aligned, &access->full_requests};
        for (size_t j = 0; j < COUNT_OF(amounts); j++)
            *amounts[j] *= share;
        bool local = access->space == SITE_LOCAL;
        *(local ? &workload->local_requests : &workload->global_requests) += access->requests;
        *(local ? &workload->local_passes : &workload->global_passes) += access->passes.actual;
    }
    workload->l2_written_bytes = counting->traffic.written_bytes * share;
    workload->l2_read_bytes =
        traffic_read_bytes(&counting->traffic, workload_warps_in_group(workload));
    workload->waits = counting->traffic.most_waits;
}

static double registers_most(const struct workload *workload)
{
    return fmin(REGISTERS_MOST, REGISTERS_IN_UNIT / workload->group_size);
}

/* Sums for which no register is left are read and written in memory at every product. */
static void sums_spill(struct analysis *analysis)
{
    struct workload *workload = &analysis->workload;
    double sums = fmin(analysis->outputs, analysis->kept_floats);
    double lacking = fmin(sums, sums + 2 * sqrt(sums) + 8 - registers_most(workload));
    if (lacking > 0 && !analysis->spills_by_index) {
        workload->spills += 2 * workload->fmas * lacking / sums;
        analysis->spilled_floats = lacking;
        analysis->spill_line = analysis->product_line;
    }
}

/* Registers hold the sums, the loads that are under way, and their addresses. */
static void registers_estimate(const struct counting *counting, struct shape shape)
{
    struct analysis *analysis = counting->analysis;
    struct workload *workload = &analysis->workload;
    double kept = analysis->kept_floats = counting->compiled.kept_floats;
    analysis->outputs = fmax(1, round(workload->fmas / shape.k));
    if (kept > 0 && !analysis->spills_by_index)
        analysis->outputs = fmin(analysis->outputs, kept);
    double sums = fmin(analysis->outputs, kept);
    workload->registers =
        fmin(registers_wanted(sums, counting->traffic.most_registers), registers_most(workload));
    sums_spill(analysis);
}

static void analysis_finish(struct counting *counting, struct shape shape)
{
    struct analysis *analysis = counting->analysis;
    struct workload *workload = &analysis->workload;
    averages_take(counting);
    registers_estimate(counting, shape);
    double products_in_group =
        workload->fmas * analysis->lane_use * WARP_LANES * workload_warps_in_group(workload);
    if (counting->record->launch.last_group_is_idle && products_in_group > 0)
        workload->groups = fmin(workload->groups, ceil(shape_volume(shape) / products_in_group));
}

bool analysis_make(const struct recording *record, struct shape shape, struct analysis *analysis,
                   struct error *error)
{
    const struct record_launch *launch = &record->launch;
    *analysis =
        (struct analysis){.workload = {.groups = (double)launch->group_count[0] *
                                                 launch->group_count[1] * launch->group_count[2],
                                       .group_size = record_group_size(record),
                                       .local_bytes = launch->local_bytes,
                                       .reread_bytes = (double)sizeof(float) * shape.k * shape.n},
                          .group_width = launch->group_size[0]};
    struct counting counting = {record, .analysis = analysis,
                                .runs = calloc(launch->site_count + 1, sizeof(double))};
    bool ok = (counting.runs || error_memory(error)) &&
              (launch->event_count > 0 || error_input(error, "the simulator recorded nothing")) &&
              compiled_make(record, &counting.compiled, error);
    const struct record_event *end = record->events + launch->event_count;
    for (struct warp_events warp = {.end = record->events};
         ok && warp.end < end && counting.warps < WARPS_MOST; counting.warps++) {
        warp = (struct warp_events){warp.end, warp_end(warp.end, end)};
        runs_find(&counting, warp);
        instructions_count(&counting);
        ok = memory_count(&counting, warp, error);
    }
    if (ok)
        analysis_finish(&counting, shape);
    free(counting.runs);
    compiled_free(&counting.compiled);
    requests_free(&counting.requests);
    traffic_free(&counting.traffic);
    return ok;
}

void analysis_assume_products(struct analysis *analysis, struct shape shape)
{
    struct workload *workload = &analysis->workload;
    workload->fmas = shape_volume(shape) / (workload->groups * workload->group_size);
    analysis->lane_use = workload->group_size / (WARP_LANES * workload_warps_in_group(workload));
    analysis->outputs = fmax(1, round(workload->fmas / shape.k));
    workload->registers = fmin(fmax(workload->registers, registers_wanted(analysis->outputs, 16)),
                               registers_most(workload));
    double most = 0;
    for (size_t i = 0; i < analysis->access_count; i++)
        if (analysis->accesses[i].requests > most) {
            most = analysis->accesses[i].requests;
            analysis->product_line = analysis->accesses[i].line;
        }
    sums_spill(analysis);
}

double analysis_words(const struct analysis *analysis, enum site_space space, bool writes)
{
    double words = 0;
    EACH_ACCESS (access, analysis)
        words += access->space == space && access->writes == writes ? access->words : 0;
    return words;
}

const char *access_name(const struct line_access *access)
{
    return access->name[0]               ? access->name
           : access->space == SITE_LOCAL ? "local memory"
                                         : "global memory";
}

bool access_is_uncoalesced(const struct line_access *access)
{
    return access->space == SITE_GLOBAL && access->lines.actual > 2.9 * access->requests &&
           access->lines.actual > 1.9 * access->lines.ideal;
}

bool access_has_conflicts(const struct line_access *access)
{
    return access->space == SITE_LOCAL && access->passes.actual > 1.2 * access->passes.ideal;
}

double registers_wanted(double sums, double for_loads)
{
    return fmax(32, 8 * round((16 + 1.3 * sums + for_loads) / 8 + 0.2));
}
