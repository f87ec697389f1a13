#include "harness/supervisor/case_run.h"

#include "harness/explain/failure.h"
#include "harness/source/build_log.h"
#include "harness/supervisor/inference.h"
#include "harness/supervisor/inspection.h"
#include "harness/supervisor/timing.h"

#include <math.h>

#define PRINTED_LINES_SHOWN 20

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
    if (!build_log_explain(&build->unit, buffer_text(&build->log), refused, result, &work->error))
        return outcome_blame_machine(&work->outcome, &work->error);
    buffer_clear(&build->log);
    /* The compiler's first complaint says more than that it failed. */
    for (size_t i = result->finding_count; refused && i-- > 0;)
        if (finding_type(result->findings[i].kind)->topic == TOPIC_BUILD ||
            result->findings[i].kind == FINDING_BAD_DECLARATION)
            work->outcome.finding = build->outcome.finding = result->findings[i];
    return ok;
}

static bool course_limits_note(struct case_work *work)
{
    const struct runner *device = &work->examination->device;
    const struct course_gpu *gpu = &device->assignment->course_gpu;
    const struct step *step = &device->planner.plan.steps[0];
    const size_t *local = step->geometry.local;
    size_t items = local[0] * local[1] * local[2];
    size_t bytes = step->local_memory_bytes;
    struct finding finding = {.kind = FINDING_EXCEEDS_COURSE_GPU};
    if (gpu->work_group_size > 0 && items > (size_t)gpu->work_group_size)
        text_format(finding.summary, sizeof finding.summary,
                    "This launches here, but will not on the course's %s: a work-group has %zu "
                    "work-items, and the limit there is %d.",
                    gpu->name, items, gpu->work_group_size);
    else if (gpu->local_memory_bytes > 0 && bytes > (size_t)gpu->local_memory_bytes)
        text_format(
            finding.summary, sizeof finding.summary,
            "This launches here, but will not on the course's %s: it takes %zu bytes of __local "
            "memory, and the limit there is %d.",
            gpu->name, bytes, gpu->local_memory_bytes);
    return !finding.summary[0] || finding_add(work, &finding);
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
    if (!timing_predict(device, &work->launch, examination->best_rate, outcome))
        return false;
    bool ok = runner_launch(device, &work->launch, outcome);
    if (ok)
        examination->best_rate =
            fmax(examination->best_rate, shape_volume(work->launch.shape) / outcome->seconds);
    work->judged->error_ratio = outcome->worst.units / device->assignment->tolerance;
    if (!printed_note(work) ||
        (outcome->verdict != VERDICT_LAUNCH_ERROR && !course_limits_note(work)))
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

/* What an inspection finds replaces what the device showed, since it is the root cause. */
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
    struct inspected inspected;
    struct time_account *account = &examination->device.access->account;
    double *phase = account_enter(account, &account->spent.inspecting);
    inspection_run(&examination->simulator, &examination->device.planner.plan, &inspected);
    account_enter(account, phase);
    if (!inspected.finished)
        return !asked || inspection_skip(work, inspected.why_not);
    work->judged->inspection = INSPECTION_DONE;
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

static bool case_time(struct case_work *work)
{
    struct finding finding = {.kind = FINDING_DISTURBED};
    struct runner *device = &work->examination->device;
    if (!timing_measure(device, work->launch, work->judged, &work->outcome))
        work->judged->error_ratio = work->outcome.worst.units / device->assignment->tolerance;
    text_copy(finding.summary, sizeof finding.summary,
              "The times stayed far apart when measured again. The machine may have been busy, or "
              "the kernel's own time varies from launch to launch.");
    return !work->judged->disturbed || finding_add(work, &finding);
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
    bool placed = ran && work->judged->inspection != INSPECTION_DONE && stray_is_placed(result);
    bool ok = true;
    outcome->finding.shape = work->launch.shape;
    if (outcome->verdict != VERDICT_WRONG_ANSWER) {
        ok = placed || finding_add(work, &outcome->finding);
    } else if (placed || !examination->explain) {
        struct finding plain = outcome->finding;
        text_format(plain.summary, sizeof plain.summary, "Wrong at %s (M×N×K): %s",
                    shape_shown(plain.shape).text, outcome->finding.summary);
        ok = finding_add(work, &plain);
    } else if (!result_finding(result, FINDING_WRONG_ANSWER)) {
        ok = wrong_answer_explain(&launcher, outcome, result, &work->error);
    }
    if (!ok || !examination->explain || examination->pattern_sought || !ran ||
        on_device == VERDICT_PASSED)
        return ok;
    examination->pattern_sought = true;
    return pattern_explain(&launcher, work->launch.shape, result, &work->error);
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
    bool ok = case_inspect(&work);
    if (ok && work.outcome.verdict == VERDICT_PASSED && test_case->group == GROUP_TIMED) {
        ok = case_time(&work);
        on_device = work.outcome.verdict;
    }
    account_enter(&access->account, &access->account.spent.explaining);
    if (ok && work.outcome.verdict != VERDICT_PASSED &&
        work.outcome.verdict != VERDICT_SYSTEM_ERROR)
        ok = failure_explain(&work, on_device);
    if (!ok)
        (void)outcome_blame_machine(&work.outcome, &work.error);
    /* It must not run while another test is timed. One that cannot be stopped has been killed. */
    if (access_is_cpu(access) && examination->device.session.link.worker.pid != 0)
        worker_pause(&examination->device.session.link.worker);
    case_conclude(&work);
}
