#include "harness/supervisor/host_grid_doubt.h"

#include <stdlib.h>
#include <string.h>

#define TRIES_MOST 10
#define MISHAPS_MOST 2 /* a crash or a time-out costs a new worker */
#define EVERY_LINE 0

enum slip {
    SLIP_SWAPPED,
    SLIP_COUNTS_GROUPS
};

struct grid_search {
    struct runner *runner;
    struct launch launch;
    /* Copies, since each try plans again. */
    struct plan plan;
    struct host_record record;
    struct geometry tried[PLAN_STEPS_MOST];
    int tries, mishaps;
};

/* The step's geometry with the slip undone, or as it is if that would make no likely grid. */
static struct geometry slip_undone(const struct grid_search *search, size_t step, enum slip slip)
{
    const struct geometry *own = &search->plan.steps[step].geometry;
    const int64_t *written = search->record.steps[step].global;
    struct geometry undone = *own;
    double items = 1;
    for (int i = 0; i < written[0] - 1; i++) {
        int from = slip == SLIP_SWAPPED && written[0] > 2 && i < 2 ? 1 - i : i;
        undone.global[i] = (size_t)written[1 + from] * (slip == SLIP_SWAPPED ? 1 : own->local[i]);
        items *= (double)undone.global[i];
    }
    geometry_round_up(&undone);
    struct shape shape = search->plan.shape;
    double side = MAX_OF(shape.m, MAX_OF(shape.n, shape.k)) + SHAPE_ALIGNMENT;
    return items <= side * side ? undone : *own;
}

/* Fills `tried`, and returns the first step that it changes, or the number of steps. */
static size_t geometries_choose(struct grid_search *search, enum slip slip, int line)
{
    const struct plan *plan = &search->plan;
    size_t first = plan->step_count;
    for (size_t i = plan->step_count; i-- > 0;) {
        const struct step *step = &plan->steps[i];
        bool is_chosen = step->kind == STEP_LAUNCH && (line == EVERY_LINE || step->line == line);
        search->tried[i] = is_chosen ? slip_undone(search, i, slip) : step->geometry;
        if (memcmp(search->tried[i].global, step->geometry.global, sizeof step->geometry.global) !=
            0)
            first = i;
    }
    return first;
}

static bool slip_explains(struct grid_search *search, enum slip slip, int line,
                          struct finding *finding)
{
    const struct plan *plan = &search->plan;
    size_t step = geometries_choose(search, slip, line);
    if (step == plan->step_count || search->tries++ >= TRIES_MOST ||
        search->mishaps == MISHAPS_MOST)
        return false;
    struct outcome outcome;
    struct launch changed = search->launch;
    changed.geometry = search->tried;
    changed.further_geometries = plan->step_count - 1;
    bool passes = runner_launch(search->runner, &changed, &outcome);
    search->mishaps += outcome.verdict == VERDICT_CRASHED || outcome.verdict == VERDICT_TIMEOUT;
    /* A plan that fails only now and then may pass with any grid. */
    if (!passes || runner_launch(search->runner, &search->launch, &outcome))
        return false;
    *finding = (struct finding){FINDING_WRONG_LAUNCH, .shape = search->launch.shape};
    finding_say(finding,
                "The fault is in the launch. At %s (M×N×K) it has %s, and fails. The plan passes "
                "with %s%s.",
                shape_shown(finding->shape).text, geometry_shown(&plan->steps[step].geometry).text,
                geometry_shown(&search->tried[step]).text,
                line == EVERY_LINE ? ", if the other launches are changed alike" : "");
    finding_name_step(finding, plan, step, &search->runner->build.unit);
    return true;
}

static bool is_first_launch_of_its_line(const struct plan *plan, size_t step)
{
    for (size_t i = 0; i < step; i++)
        if (plan->steps[i].line == plan->steps[step].line && plan->steps[i].kind == STEP_LAUNCH)
            return false;
    return plan->steps[step].kind == STEP_LAUNCH;
}

static bool slip_find(struct grid_search *search, enum slip slip, struct finding *finding)
{
    const struct plan *plan = &search->plan;
    int lines = 0;
    for (size_t i = 0; i < plan->step_count; i++) {
        if (!is_first_launch_of_its_line(plan, i))
            continue;
        lines++;
        if (slip_explains(search, slip, plan->steps[i].line, finding))
            return true;
    }
    return lines > 1 && slip_explains(search, slip, EVERY_LINE, finding);
}

bool host_grids_doubt(struct runner *runner, struct launch launch, struct result *result,
                      struct error *error)
{
    struct grid_search *search = calloc(1, sizeof *search);
    if (!search)
        return error_memory(error);
    search->runner = runner;
    search->launch = launch;
    search->plan = runner->planner.plan;
    search->record = runner->planner.record;
    struct finding finding;
    bool found = slip_find(search, SLIP_SWAPPED, &finding) ||
                 slip_find(search, SLIP_COUNTS_GROUPS, &finding);
    free(search);
    return !found || result_add_finding(result, &finding, error);
}
