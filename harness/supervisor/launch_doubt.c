#include "harness/supervisor/launch_doubt.h"

#include "harness/infer/infer.h"
#include "harness/source/code.h"
#include "harness/supervisor/host_grid_doubt.h"

#include <string.h>

/* The runner's declaration at one shape. It is a copy, as each launch plans again. */
struct declared {
    struct launch launch;
    struct shape padded;
    struct declaration declaration;
};

static struct declared declared_now(const struct runner *runner, struct launch launch)
{
    return (struct declared){launch, runner->planner.plan.shape, runner->planner.declaration};
}

static struct geometry geometry_by(const struct launch_rule *rule, struct declared declared)
{
    declared.declaration.has_local = declared.declaration.has_global = false;
    declared.declaration.geometry = (struct geometry){0};
    launch_rule_apply(rule, declared.padded, &declared.declaration);
    return declared.declaration.geometry;
}

static bool passes(struct runner *runner, struct launch launch, const struct geometry *geometry)
{
    struct outcome outcome;
    launch.geometry = geometry;
    return runner_launch(runner, &launch, &outcome);
}

static bool rule_is_better(struct runner *runner, const struct launch_rule *rule,
                           const struct declared *failed, const struct declared *aligned)
{
    struct geometry tried = geometry_by(rule, *failed), on_aligned = geometry_by(rule, *aligned);
    const struct geometry *own = &failed->declaration.geometry;
    bool same_groups = memcmp(tried.local, own->local, sizeof tried.local) == 0;
    if (same_groups && memcmp(tried.global, own->global, sizeof tried.global) == 0)
        return false;
    /* Other groups may merely happen to divide this shape, where the kernel lacks an edge check.
     * And a kernel that fails only now and then may pass any launch. */
    return passes(runner, failed->launch, &tried) && passes(runner, aligned->launch, &on_aligned) &&
           (same_groups || !passes(runner, aligned->launch, NULL)) &&
           !passes(runner, failed->launch, NULL);
}

static bool launches_show(const struct source *source, const struct launch_rule *rule,
                          const struct declared *failed, struct result *result, struct error *error)
{
    struct code *code = code_read(source, failed->padded, error);
    if (!code)
        return false;
    struct geometry own = failed->declaration.geometry, better = geometry_by(rule, *failed);
    struct launch_record record;
    launch_rule_spell(rule, &record);
    char lines[sizeof record + 96];
    text_format(lines, sizeof lines,
                "// The launch that passes:\n#define SGEMM_LOCAL  %s\n#define SGEMM_GLOBAL %s\n",
                record.local, record.global);
    struct finding finding = {FINDING_WRONG_LAUNCH, .shape = failed->launch.shape, .detail = lines};
    bool same_groups = memcmp(own.local, better.local, sizeof own.local) == 0;
    const struct token *macro = code_definition(code, same_groups ? "SGEMM_GLOBAL" : "SGEMM_LOCAL");
    if (macro)
        unit_locate(&code->unit, macro->line, &finding);
    finding_say(&finding,
                "The fault is in the launch. At %s (M×N×K) yours has %s, and fails. The same "
                "kernel passes with %s.",
                shape_shown(finding.shape).text, geometry_shown(&own).text,
                geometry_shown(&better).text);
    code_free(code);
    return result_add_finding(result, &finding, error);
}

static bool better_launch_seek(struct runner *runner, struct declared failed, struct result *result,
                               struct error *error)
{
    struct outcome outcome;
    if (!runner_prepare(runner, inference_shape, &outcome) || runner->planner.by_host ||
        strcmp(runner->planner.declaration.kernel, failed.declaration.kernel) != 0)
        return true;
    struct declared aligned = declared_now(runner, (struct launch){.shape = inference_shape});
    struct signature signature = runner->planner.signature;
    struct declaration open = aligned.declaration;
    open.has_global = false;
    /* First the grid is doubted, and then the work-group's size too. */
    for (int round = open.has_local ? 0 : 1; round < 2; round++, open.has_local = false) {
        struct guesses guesses;
        if (!guesses_make(
                &(struct subject){runner->build.source, &open, &signature, aligned.padded},
                &guesses, error))
            return false;
        const struct guess *best = &guesses.items[0];
        if (best->has_grid && rule_is_better(runner, &best->rule, &failed, &aligned))
            return launches_show(runner->build.source, &best->rule, &failed, result, error);
        if (best->doubts == 0 && !best->uses_local)
            break;
    }
    return true;
}

bool launch_doubt(struct runner *runner, struct launch launch, struct outcome *failure,
                  struct result *result, struct error *error)
{
    bool by_host = runner->planner.by_host;
    if (by_host ? runner->build.source->language != LANGUAGE_OPENCL
                : !runner->planner.declaration.has_global)
        return true;
    if (!(by_host ? host_grids_doubt(runner, launch, result, error)
                  : better_launch_seek(runner, declared_now(runner, launch), result, error)))
        return false;
    if (failure->verdict != VERDICT_WRONG_ANSWER || result_finding(result, FINDING_WRONG_LAUNCH))
        return true;
    struct outcome again;
    runner_launch(runner, &launch, &again);
    if (again.verdict == VERDICT_WRONG_ANSWER)
        *failure = again;
    else
        failure->problem.c = NULL;
    return true;
}
