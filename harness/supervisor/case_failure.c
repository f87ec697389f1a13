#include "harness/supervisor/case_failure.h"

#include "harness/base/process.h"
#include "harness/explain/failure.h"
#include "harness/supervisor/launch_doubt.h"
#include "harness/supervisor/machine_check.h"
#include "harness/supervisor/step_search.h"

#define MACHINE_TRUSTED_SECONDS 5 /* after it has passed a check */

/* Whether a failing machine would give this outcome too. A compiler that names a line is sound. */
static bool machine_could_explain(const struct outcome *outcome)
{
    switch (outcome->finding.kind) {
    case FINDING_BUILD_FAILED:
        return outcome->finding.line == 0;
    case FINDING_LAUNCH_REFUSED:
        return outcome->problem.c != NULL;
    case FINDING_PLANNING_FAILED:
    case FINDING_CRASH:
    case FINDING_TIMEOUT:
        return true;
    default:
        return false;
    }
}

/* Fails if the machine does, and then the student is not blamed. */
static bool machine_rule_out(struct case_work *work)
{
    struct examination *examination = work->examination;
    if (!machine_could_explain(&work->outcome) ||
        clock_seconds() < examination->machine_trusted_until)
        return true;
    if (!machine_check(examination->device.session.setup, &work->error))
        return false;
    examination->machine_trusted_until = clock_seconds() + MACHINE_TRUSTED_SECONDS;
    return true;
}

/* Unwritten scratch is a cause of NaNs, so it takes the place of the finding that there are some.
 */
static bool scratch_explain(struct case_work *work)
{
    struct examination *examination = work->examination;
    struct result *result = examination->result;
    const struct finding *smallest = result_finding(result, FINDING_WRONG_ANSWER);
    bool is_ours = smallest && !smallest->case_name[0];
    struct finding finding;
    if (!examination->device.planner.by_host || result_finding(result, FINDING_UNWRITTEN_SCRATCH) ||
        (result_finding(result, FINDING_NEVER_WRITTEN) &&
         plan_copies_to_c(&examination->device.planner.plan)) ||
        !(is_ours || !examination->pattern_sought) ||
        !unwritten_scratch_find(&examination->device,
                                is_ours ? smallest->shape : work->launch.shape, &finding))
        return true;
    if (is_ours && result->findings[result->finding_count - 1].kind == FINDING_NOT_FINITE)
        result_keep_findings(result, result->finding_count - 1);
    return finding_add(work, &finding);
}

static void probe_launch(void *runner, struct shape shape, enum input_style style,
                         struct outcome *outcome)
{
    runner_launch(runner, &(struct launch){shape, .style = style}, outcome);
}

static double probe_clock(void *runner)
{
    return account_working_seconds(&((struct runner *)runner)->access->account);
}

static bool failure_explain(struct case_work *work, enum verdict on_device)
{
    struct examination *examination = work->examination;
    struct runner *device = &examination->device;
    struct launcher launcher = {probe_launch, probe_clock, device, device->assignment->tolerance};
    struct result *result = examination->result;
    struct outcome *outcome = &work->outcome;
    bool ran = kernel_ran(on_device);
    bool is_first =
        examination->explain && !examination->pattern_sought && ran && on_device != VERDICT_PASSED;
    if (is_first && !launch_doubt(device, work->launch, outcome, result, &work->error))
        return false;
    /* Once the launch is known to be wrong, what it does to C teaches nothing. */
    if (ran && result_finding(result, FINDING_WRONG_LAUNCH)) {
        examination->pattern_sought = true;
        return true;
    }
    bool placed = ran && work->judged->inspection != INSPECTION_DONE && stray_is_placed(result);
    bool ok = true;
    bool is_guard_hit = outcome->verdict == VERDICT_MEMORY_ERROR && outcome->finding.line == 0;
    if (is_guard_hit && !placed && examination->explain &&
        !result_finding(result, outcome->finding.kind))
        damaging_step_name(device, work->launch, &outcome->finding);
    outcome->finding.shape = work->launch.shape;
    if (placed || outcome->verdict != VERDICT_WRONG_ANSWER) {
        ok = placed || finding_add(work, &outcome->finding);
    } else if (!examination->explain || !outcome->problem.c) {
        struct finding plain = outcome->finding;
        text_format(plain.summary, sizeof plain.summary, "Wrong at %s (M×N×K): %s",
                    shape_shown(plain.shape).text, outcome->finding.summary);
        ok = finding_add(work, &plain);
    } else if (!result_finding(result, FINDING_WRONG_ANSWER)) {
        ok = wrong_answer_explain(&launcher, outcome, result, &work->error);
    }
    if (ok && examination->explain && ran && on_device != VERDICT_PASSED)
        ok = scratch_explain(work);
    examination->pattern_sought |= is_first;
    return ok &&
           (!is_first || pattern_explain(&launcher, work->launch.shape, result, &work->error));
}

bool failure_report(struct case_work *work, enum verdict on_device)
{
    work->judged->left_for_gpu = work->outcome.verdict == VERDICT_SKIPPED;
    if (work->judged->left_for_gpu)
        return work->outcome.finding.kind != FINDING_NEEDS_GPU ||
               result_finding(work->examination->result, FINDING_NEEDS_GPU) ||
               finding_add(work, &work->outcome.finding);
    if (!machine_rule_out(work))
        return false;
    /* Whatever stops a launch is explained at once. */
    if (kernel_ran(work->outcome.verdict))
        outcome_announce(work);
    return failure_explain(work, on_device);
}
