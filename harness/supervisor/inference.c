#include "harness/supervisor/inference.h"

#include "harness/explain/diagnose.h"
#include "harness/infer/infer.h"

#include <stdlib.h>
#include <string.h>

struct trials {
    struct runner *runner;
    struct shape shape;
    struct outcome last;
};

static bool shares_measure(const struct problem *problem, double tolerance, struct trial *trial,
                           struct error *error)
{
    size_t cells = (size_t)problem->shape.m * (size_t)problem->shape.n;
    float *units = calloc(cells, sizeof *units);
    if (!units)
        return error_memory(error);
    bool ok = verify_elements(problem, units, error);
    size_t right = 0;
    for (size_t i = 0; i < cells; i++)
        right += units[i] <= tolerance;
    free(units);
    trial->right_share = (double)right / (double)cells;
    trial->written_share = 1 - (double)unwritten_find(problem).count / (double)cells;
    return ok;
}

static struct trial launch_try(void *context, const struct geometry *geometry)
{
    static const enum trial_outcome by_verdict[VERDICT_COUNT] = {
        [VERDICT_PASSED] = TRIAL_RIGHT,         [VERDICT_WRONG_ANSWER] = TRIAL_WRONG,
        [VERDICT_MEMORY_ERROR] = TRIAL_STRAYED, [VERDICT_CRASHED] = TRIAL_STRAYED,
        [VERDICT_LAUNCH_ERROR] = TRIAL_REFUSED, [VERDICT_BUILD_ERROR] = TRIAL_TIMED_OUT,
        [VERDICT_TIMEOUT] = TRIAL_TIMED_OUT,    [VERDICT_SYSTEM_ERROR] = TRIAL_ABORTED,
    };
    struct trials *trials = context;
    struct error error;
    runner_launch(trials->runner, &(struct launch){trials->shape, .geometry = geometry},
                  &trials->last);
    enum verdict verdict = trials->last.verdict;
    struct trial trial = {.outcome = by_verdict[verdict]};
    bool has_output = verdict == VERDICT_PASSED || verdict == VERDICT_WRONG_ANSWER ||
                      verdict == VERDICT_MEMORY_ERROR;
    if (has_output && !shares_measure(&trials->last.problem, trials->runner->assignment->tolerance,
                                      &trial, &error)) {
        (void)outcome_blame_machine(&trials->last, &error);
        trial.outcome = TRIAL_ABORTED;
    }
    return trial;
}

/* Moves the runner from the case's shape to one for trials, on which the same kernel is launched.
 */
static bool trial_shape_prepare(struct runner *runner, struct outcome *outcome)
{
    const struct shape shapes[] = {inference_shape, inference_odd_shape};
    const struct declaration *now = &runner->planner.declaration, wanted = *now;
    struct shape asked = runner->planner.plan.asked;
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        if (!runner_prepare(runner, shapes[i], outcome))
            return false;
        if (strcmp(now->kernel, wanted.kernel) == 0 && now->has_local == wanted.has_local &&
            now->has_global == wanted.has_global)
            return true;
    }
    return outcome_fail(outcome, VERDICT_LAUNCH_ERROR, FINDING_BAD_DECLARATION,
                        "The launch of %s at %s is not declared, and could not be inferred. Define "
                        "SGEMM_LOCAL and SGEMM_GLOBAL in every branch of your #if.",
                        wanted.kernel, shape_shown(asked).text);
}

bool inference_run(struct runner *runner, struct result *result, struct outcome *outcome)
{
    struct time_account *account = &runner->access->account;
    if (!trial_shape_prepare(runner, outcome))
        return false;
    /* Copies, since each trial makes the runner plan again. */
    struct declaration declaration = runner->planner.declaration;
    struct signature signature = runner->planner.signature;
    struct trials trials = {.runner = runner, .shape = runner->planner.plan.asked};
    struct inference inference = {
        {runner->build.source, &declaration, &signature, runner->planner.plan.shape},
        launch_try,
        &trials};
    struct inferred inferred;
    struct error error;
    double *phase = account_enter(account, &account->spent.inferring);
    bool ok = launch_infer(&inference, &inferred, &error);
    account_enter(account, phase);
    if (!ok)
        return outcome_blame_machine(outcome, &error);
    if (trials.last.verdict == VERDICT_SYSTEM_ERROR) {
        *outcome = trials.last;
        return false;
    }
    runner_set_rule(runner, &inferred.rule);
    result->launch = inferred.record;
    struct finding finding = {.kind = FINDING_LAUNCH_NOT_FOUND};
    text_format(finding.summary, sizeof finding.summary,
                "No launch that was tried gives the product, so this report is of the likeliest.");
    return inferred.right || result_add_finding(result, &finding, &error) ||
           outcome_blame_machine(outcome, &error);
}
