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

/* Unwritten scratch is a cause of NaNs, so it replaces the finding that there are some. */
static bool scratch_explain(struct case_work *work)
{
    struct examination *examination = work->examination;
    struct result *result = examination->result;
    const struct finding *smallest = result_finding(result, FINDING_WRONG_ANSWER);
    bool is_of_this_case = smallest && !smallest->case_name[0];
    struct finding finding;
    if (!examination->device.planner.by_host || result_finding(result, FINDING_UNWRITTEN_SCRATCH) ||
        (result_finding(result, FINDING_NEVER_WRITTEN) &&
         plan_copies_to_c(&examination->device.planner.plan)) ||
        !(is_of_this_case || !examination->pattern_sought) ||
        !unwritten_scratch_find(&examination->device,
                                is_of_this_case ? smallest->shape : work->launch.shape, &finding))
        return true;
    if (is_of_this_case && result->findings[result->finding_count - 1].kind == FINDING_NOT_FINITE)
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

/* Adds the finding that says what went wrong. For a wrong answer, it looks for a small example. */
static bool failure_note(struct case_work *work, const struct launcher *launcher)
{
    struct examination *examination = work->examination;
    struct result *result = examination->result;
    struct outcome *outcome = &work->outcome;
    bool is_guard_hit = outcome->verdict == VERDICT_MEMORY_ERROR && outcome->finding.line == 0;
    if (is_guard_hit && examination->explain && !result_finding(result, outcome->finding.kind))
        damaging_step_name(&examination->device, work->launch, &outcome->finding);
    outcome->finding.shape = work->launch.shape;
    if (outcome->verdict != VERDICT_WRONG_ANSWER)
        return finding_add(work, &outcome->finding);
    if (examination->explain && outcome->problem.c)
        return result_finding(result, FINDING_WRONG_ANSWER) ||
               wrong_answer_explain(launcher, outcome, result, &work->error);
    struct finding plain = outcome->finding;
    finding_say(&plain, "Wrong at %s (M×N×K): %s", shape_shown(plain.shape).text,
                outcome->finding.summary);
    return finding_add(work, &plain);
}

/* Only the first failure on the device has its launch doubted, and its pattern of sizes sought. */
static bool failure_explain(struct case_work *work, enum verdict on_device)
{
    struct examination *examination = work->examination;
    struct runner *device = &examination->device;
    struct launcher launcher = {probe_launch, probe_clock, device, device->assignment->tolerance};
    struct result *result = examination->result;
    bool ran = kernel_ran(on_device);
    bool may_probe = examination->explain && ran && on_device != VERDICT_PASSED;
    bool is_first = may_probe && !examination->pattern_sought;
    if (is_first && !launch_doubt(device, work->launch, &work->outcome, result, &work->error))
        return false;
    /* Once the launch is known to be wrong, what it does to C teaches nothing. */
    if (ran && result_finding(result, FINDING_WRONG_LAUNCH)) {
        examination->pattern_sought = true;
        return true;
    }
    bool follows_known_stray =
        ran && work->judged->inspection != INSPECTION_DONE && stray_is_placed(result);
    bool ok = (follows_known_stray || failure_note(work, &launcher)) &&
              (!may_probe || scratch_explain(work));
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
