#include "harness/supervisor/cuda_inspection.h"

#include "harness/supervisor/cuda_planner.h"

#include <stdlib.h>

/* The device's plan names another build's kernels, so the host code is recorded again. An early
 * return is no fault in itself, so the steps go on. */
static void watched_run(struct simulator *simulator, struct planner *planner, struct shape shape,
                        struct outcome *outcome, struct finding *early_return)
{
    const struct plan *plan = &planner->plan;
    outcome_init(outcome);
    if (!cuda_plan_make(planner, &simulator->build, &simulator->session, shape, outcome) ||
        !simulator_prepare(simulator, plan, outcome))
        return;
    for (size_t step = 0; step < plan->step_count; step++) {
        if (simulator_run(simulator, step, true, outcome))
            continue;
        if (plan->step_count > 1)
            finding_name_step(&outcome->finding, plan, step, &simulator->build.unit);
        if (outcome->finding.kind != FINDING_EARLY_RETURN)
            return;
        *early_return = outcome->finding;
        outcome_init(outcome);
    }
}

static void outcome_take(const struct outcome *outcome, struct inspected *inspected)
{
    enum verdict verdict = outcome->verdict;
    *inspected = (struct inspected){.found.verdict = VERDICT_PASSED};
    if (verdict == VERDICT_RACE || verdict == VERDICT_MEMORY_ERROR)
        inspected->found =
            (struct oclgrind_findings){verdict, .findings = {outcome->finding}, .count = 1};
    inspected->finished = verdict == VERDICT_PASSED || inspected->found.count > 0;
    text_copy(inspected->why_not, sizeof inspected->why_not,
              verdict == VERDICT_TIMEOUT        ? "following it on the CPU took too long"
              : verdict == VERDICT_SYSTEM_ERROR ? outcome->finding.summary
                                                : "a CPU cannot run it");
}

void cuda_inspection_run(struct simulator *simulator, const struct plan *plan,
                         struct inspected *inspected)
{
    struct outcome outcome;
    struct finding early_return = {0};
    struct planner *planner = malloc(sizeof *planner);
    if (planner) {
        planner_init(planner, simulator->assignment);
        watched_run(simulator, planner, plan->asked, &outcome, &early_return);
        planner_free(planner);
    } else {
        outcome_set(&outcome, VERDICT_SYSTEM_ERROR, FINDING_CRASH, "out of memory");
    }
    free(planner);
    outcome_take(&outcome, inspected);
    if (outcome.verdict == VERDICT_PASSED && early_return.kind == FINDING_EARLY_RETURN)
        inspected->found.findings[inspected->found.count++] = early_return;
    inspected->awaits_device = !inspected->finished && !access_is_cpu(simulator->device.access);
}
