#include "harness/supervisor/case_run.h"

#include "harness/base/process.h"
#include "harness/explain/failure.h"
#include "harness/supervisor/inference.h"
#include "harness/supervisor/language_support.h"
#include "harness/supervisor/launch_doubt.h"
#include "harness/supervisor/machine_check.h"
#include "harness/supervisor/step_search.h"
#include "harness/supervisor/timing.h"

#include <math.h>

#define PRINTED_LINES_SHOWN 20

/* CUDA on a CPU takes seconds beyond the first M·N·K. A right kernel may pass the time limit beyond
 * the second, where a GPU would not. */
#define EMULATED_VOLUME_MOST (1 << 27)
#define EMULATED_VOLUME_IN_TIME (1 << 22)

#define MACHINE_TRUSTED_SECONDS 5 /* after it has passed a check */

struct case_work {
    struct examination *examination;
    const struct test_case *test_case;
    struct case_result *judged;
    struct launch launch;
    struct outcome outcome;
    struct error error;
};

static bool finding_add(struct case_work *work, const struct finding *finding)
{
    return result_add_finding(work->examination->result, finding, &work->error);
}

static bool device_prepare(struct case_work *work)
{
    struct runner *device = &work->examination->device;
    struct build *build = &device->build;
    struct result *result = work->examination->result;
    bool ok = runner_prepare(device, work->launch.shape, &work->outcome);
    if (ok && planner_lacks_rule(&device->planner))
        ok = inference_run(device, result, &work->outcome);
    bool refused = work->outcome.verdict == VERDICT_BUILD_ERROR;
    if (build->log.length == 0)
        return ok;
    if (!support_of(build->source)
             ->explain_log(&build->unit, buffer_text(&build->log), refused, result, &work->error))
        return outcome_blame_machine(&work->outcome, &work->error);
    buffer_clear(&build->log);
    /* The compiler's first complaint says more than that it failed. */
    for (size_t i = result->finding_count; refused && i-- > 0;)
        if (finding_type(result->findings[i].kind)->topic == TOPIC_BUILD ||
            result->findings[i].kind == FINDING_BAD_DECLARATION ||
            result->findings[i].kind == FINDING_CANNOT_RECORD)
            work->outcome.finding = build->outcome.finding = result->findings[i];
    return ok;
}

static bool course_limits_note(struct case_work *work)
{
    const struct runner *device = &work->examination->device;
    struct finding finding;
    const struct language_support *support = support_of(device->build.source);
    return !support->exceeds_course_gpu ||
           !support->exceeds_course_gpu(&device->planner.plan, &device->build.unit,
                                        device->assignment, &finding) ||
           finding_add(work, &finding);
}

static bool printed_note(struct case_work *work)
{
    const struct buffer *printed = &work->examination->device.session.link.worker.printed;
    struct finding finding = {FINDING_PRINTF, .shape = work->launch.shape, .detail = printed->data};
    size_t lines = 0;
    for (size_t i = 0; i < printed->length; i++)
        if (printed->data[i] == '\n' && ++lines == PRINTED_LINES_SHOWN)
            printed->data[i] = '\0';
    text_format(finding.summary, sizeof finding.summary,
                "At %s the kernel printed%s:", shape_shown(work->launch.shape).text,
                printed->truncated || lines > PRINTED_LINES_SHOWN ? " this, and more" : "");
    return printed->length == 0 || finding_add(work, &finding);
}

static bool device_launch(struct case_work *work)
{
    struct examination *examination = work->examination;
    struct runner *device = &examination->device;
    struct outcome *outcome = &work->outcome;
    bool emulates = access_emulates(device->access);
    double volume = shape_volume(work->launch.shape);
    if (emulates && volume > EMULATED_VOLUME_MOST)
        return outcome_fail(outcome, VERDICT_SKIPPED, FINDING_TIMEOUT, "too large for a CPU");
    if (!emulates && !timing_predict(device, &work->launch, examination->best_rate, outcome))
        return false;
    bool ok = runner_launch(device, &work->launch, outcome);
    if (emulates && outcome->verdict == VERDICT_TIMEOUT && volume > EMULATED_VOLUME_IN_TIME &&
        examination->best_rate > 0)
        return outcome_fail(outcome, VERDICT_SKIPPED, FINDING_TIMEOUT, "too slow on a CPU");
    if (ok)
        examination->best_rate =
            fmax(examination->best_rate, shape_volume(work->launch.shape) / outcome->seconds);
    work->judged->error_ratio = outcome->worst.units / device->assignment->tolerance;
    /* A launch that we refused ourselves has been told of its limit already. */
    bool reached_driver = outcome->problem.c != NULL;
    if (!printed_note(work) || (reached_driver && !course_limits_note(work)))
        return outcome_blame_machine(outcome, &work->error);
    return ok;
}

/* Whether the kernel ran to an end of its own. */
static bool kernel_ran(enum verdict verdict)
{
    return verdict == VERDICT_PASSED || verdict == VERDICT_WRONG_ANSWER ||
           verdict == VERDICT_MEMORY_ERROR || verdict == VERDICT_CRASHED;
}

static bool inspection_skip(struct case_work *work, const char *why)
{
    struct finding finding = {.kind = FINDING_NOT_INSPECTED};
    work->judged->inspection = INSPECTION_UNFINISHED;
    text_format(finding.summary, sizeof finding.summary,
                "Races and stray reads may have been missed, as the kernel was not inspected: %s.",
                why);
    return finding_add(work, &finding);
}

/* Whether Oclgrind has already placed a stray access in the source. Further guard hits and crashes
 * most likely have that cause, which is reported once. */
static bool stray_is_placed(const struct result *result)
{
    for (size_t i = 0; i < result->finding_count; i++)
        if (finding_type(result->findings[i].kind)->topic == TOPIC_MEMORY &&
            result->findings[i].line > 0)
            return true;
    return false;
}

static void fault_announce(void *context, const struct finding *fault)
{
    struct examination *examination = context;
    if (examination->announce_fault && !atomic_exchange(&examination->fault_announced, true))
        examination->announce_fault(fault);
}

/* Explaining takes seconds, so the bare fault is shown first. */
static void outcome_announce(struct case_work *work)
{
    work->outcome.finding.shape = work->launch.shape;
    if (!work->test_case->hidden)
        fault_announce(work->examination, &work->outcome.finding);
}

/* What an inspection finds replaces what the device showed, since it is the root cause. */
static bool inspection_collect(struct case_work *work, struct inspection_job *job)
{
    struct examination *examination = work->examination;
    struct inspected inspected;
    struct time_account *account = &examination->device.access->account;
    double *phase = account_enter(account, &account->spent.inspecting);
    inspectors_collect(&examination->inspectors, job, &inspected);
    account_enter(account, phase);
    if (!inspected.finished)
        return !work->test_case->inspect || inspection_skip(work, inspected.why_not);
    work->judged->inspection = INSPECTION_DONE;
    if (work->outcome.verdict == VERDICT_PASSED)
        inspection_blame_late_wait(&inspected);
    for (size_t i = 0; i < inspected.found.count; i++) {
        inspected.found.findings[i].shape = work->launch.shape;
        if (!finding_add(work, &inspected.found.findings[i]))
            return false;
    }
    if (inspected.found.verdict != VERDICT_PASSED) {
        work->outcome.verdict = inspected.found.verdict;
        work->outcome.finding = inspected.found.findings[0];
    }
    return true;
}

static bool case_inspect(struct case_work *work)
{
    struct examination *examination = work->examination;
    /* A guard hit is a memory error whatever Oclgrind finds, so it needs a line only once. */
    bool unexplained = work->outcome.verdict == VERDICT_MEMORY_ERROR
                           ? !stray_is_placed(examination->result)
                           : work->outcome.verdict != VERDICT_PASSED;
    bool asked = work->test_case->inspect;
    if (!kernel_ran(work->outcome.verdict) || !work->outcome.problem.c ||
        !(asked ||
          (unexplained && examination->explain && inspection_is_practical(work->launch.shape))))
        return true;
    if (examination->why_not_inspected)
        return !asked || inspection_skip(work, examination->why_not_inspected);
    struct fault_listener listener = {work->test_case->hidden ? NULL : fault_announce, examination};
    struct inspection_job *job = inspectors_submit(
        &examination->inspectors, &examination->device.planner.plan, listener, &work->error);
    if (!job)
        return false;
    if (!examination->overlaps || work->outcome.verdict != VERDICT_PASSED ||
        work->test_case->group == GROUP_TIMED)
        return inspection_collect(work, job);
    examination->open_cases[examination->open_count++] =
        (struct open_case){work->test_case, work->judged, job};
    return true;
}

/* A kernel may keep FP32's range on small shapes alone, so every timed shape gets wide inputs once.
 */
static bool range_check(struct case_work *work)
{
    struct runner *device = &work->examination->device;
    struct launch wide = {work->launch.shape, .style = STYLE_WIDE};
    bool ok = runner_launch(device, &wide, &work->outcome);
    if (!ok)
        work->launch = wide; /* which is then the launch to explain */
    work->judged->error_ratio =
        fmax(work->judged->error_ratio, work->outcome.worst.units / device->assignment->tolerance);
    return ok;
}

static bool case_time(struct case_work *work)
{
    struct finding finding = {.kind = FINDING_DISTURBED};
    struct runner *device = &work->examination->device;
    double first_seconds = work->outcome.seconds;
    if (!range_check(work) || access_emulates(device->access))
        return true;
    if (!(work->examination->times_roughly
              ? timing_estimate(device, work->launch, first_seconds, work->judged, &work->outcome)
              : timing_measure(device, work->launch, work->judged, &work->outcome)))
        work->judged->error_ratio = work->outcome.worst.units / device->assignment->tolerance;
    text_copy(finding.summary, sizeof finding.summary,
              "The times stayed far apart when measured again. The machine may have been busy, or "
              "the kernel's own time varies from launch to launch.");
    return !work->judged->disturbed || finding_add(work, &finding);
}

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
    if (outcome->verdict != VERDICT_WRONG_ANSWER) {
        ok = placed || finding_add(work, &outcome->finding);
    } else if (placed || !examination->explain || !outcome->problem.c) {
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

static bool failure_report(struct case_work *work, enum verdict on_device)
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

static void case_conclude(struct case_work *work)
{
    const struct finding *finding = &work->outcome.finding;
    struct case_result *judged = work->judged;
    judged->verdict = work->outcome.verdict;
    judged->message[0] = '\0';
    if (judged->verdict != VERDICT_PASSED && finding->file[0])
        text_format(judged->message, sizeof judged->message, "%s:%d: %s", finding->file,
                    finding->line, finding->summary);
    else if (judged->verdict != VERDICT_PASSED)
        text_copy(judged->message, sizeof judged->message, finding->summary);
    text_make_safe_line(judged->message);
}

void case_run(struct examination *examination, const struct test_case *test_case,
              struct case_result *judged)
{
    struct device_access *access = examination->device.access;
    struct case_work work = {examination, test_case, judged,
                             .launch = {test_case->shape, .style = test_case->inputs == INPUTS_WIDE
                                                                       ? STYLE_WIDE
                                                                       : STYLE_UNIFORM}};
    account_enter(&access->account, &access->account.spent.checking);
    if (device_prepare(&work))
        device_launch(&work);
    enum verdict on_device = work.outcome.verdict;
    if (on_device == VERDICT_WRONG_ANSWER || on_device == VERDICT_MEMORY_ERROR)
        outcome_announce(&work);
    bool ok = case_inspect(&work);
    if (ok && work.outcome.verdict == VERDICT_PASSED && test_case->group == GROUP_TIMED) {
        ok = case_time(&work);
        on_device = work.outcome.verdict;
    }
    account_enter(&access->account, &access->account.spent.explaining);
    if (ok && work.outcome.verdict != VERDICT_PASSED &&
        work.outcome.verdict != VERDICT_SYSTEM_ERROR)
        ok = failure_report(&work, on_device);
    if (!ok)
        (void)outcome_blame_machine(&work.outcome, &work.error);
    /* It must not run while another test is timed. One that cannot be stopped has been killed. */
    if (access_is_cpu(access) && examination->device.session.link.worker.pid != 0)
        worker_pause(&examination->device.session.link.worker);
    case_conclude(&work);
}

void findings_assign(struct result *result, size_t first, const struct case_result *judged)
{
    for (size_t i = first; i < result->finding_count; i++)
        text_copy(result->findings[i].case_name, CASE_NAME_SIZE, judged->name);
}

void open_cases_close(struct examination *examination)
{
    for (size_t i = 0; i < examination->open_count; i++) {
        const struct open_case *open = &examination->open_cases[i];
        struct case_work work = {examination, open->test_case, open->judged,
                                 .launch.shape = open->test_case->shape};
        size_t known = examination->result->finding_count;
        outcome_init(&work.outcome);
        if (!inspection_collect(&work, open->job))
            (void)outcome_blame_machine(&work.outcome, &work.error);
        case_conclude(&work);
        findings_assign(examination->result, known, open->judged);
    }
    examination->open_count = 0;
}
