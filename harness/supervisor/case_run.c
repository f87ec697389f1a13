#include "harness/supervisor/case_run.h"

#include "harness/supervisor/case_failure.h"
#include "harness/supervisor/case_inspection.h"
#include "harness/supervisor/inference.h"
#include "harness/supervisor/language_support.h"
#include "harness/supervisor/timing.h"

#include <math.h>

#define PRINTED_LINES_SHOWN 20

/* CUDA on a CPU takes seconds beyond the first M·N·K. A right kernel may pass the time limit beyond
 * the second, where a GPU would not. */
#define EMULATED_VOLUME_MOST (1 << 27)
#define EMULATED_VOLUME_IN_TIME (1 << 22)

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
              : timing_measure(device, work->launch, first_seconds, work->judged, &work->outcome)))
        work->judged->error_ratio = work->outcome.worst.units / device->assignment->tolerance;
    text_copy(finding.summary, sizeof finding.summary,
              "The times stayed far apart when measured again. The machine may have been busy, or "
              "the kernel's own time varies from launch to launch.");
    return !work->judged->disturbed || finding_add(work, &finding);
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
    if (ok && !work.is_explained && work.outcome.verdict != VERDICT_PASSED &&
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

static void open_cases_use_device(struct examination *examination)
{
    struct inspection_job *jobs[CASES_MOST];
    struct time_account *account = &examination->device.access->account;
    double *phase = account_enter(account, &account->spent.inspecting);
    for (size_t i = 0; i < examination->open_count; i++)
        jobs[i] = examination->open_cases[i].job;
    inspectors_use_device(&examination->inspectors, jobs, examination->open_count);
    account_enter(account, phase);
}

void open_cases_close(struct examination *examination)
{
    open_cases_use_device(examination);
    for (size_t i = 0; i < examination->open_count; i++) {
        const struct open_case *open = &examination->open_cases[i];
        struct case_work work = {examination, open->test_case, open->judged,
                                 .launch.shape = open->test_case->shape};
        size_t known = examination->result->finding_count;
        outcome_init(&work.outcome);
        if (!inspection_collect(&work, open->job))
            (void)outcome_blame_machine(&work.outcome, &work.error);
        if (work.outcome.verdict != VERDICT_PASSED)
            case_conclude(&work);
        findings_assign(examination->result, known, open->judged);
    }
    examination->open_count = 0;
}
