#include "harness/supervisor/case_inspection.h"

static bool inspection_skip(struct case_work *work, const char *why)
{
    struct finding finding = {.kind = FINDING_NOT_INSPECTED};
    work->judged->inspection = INSPECTION_UNFINISHED;
    text_format(finding.summary, sizeof finding.summary,
                "Races and stray reads may have been missed, as the kernel was not inspected: %s.",
                why);
    return finding_add(work, &finding);
}

bool inspection_collect(struct case_work *work, struct inspection_job *job)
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
    work->found = inspected.found.verdict;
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

/* The device inspects at the end, and slowly, so it gets only one case that did not ask for it. */
static bool case_stays_open(struct case_work *work, const struct inspection_job *job)
{
    struct examination *examination = work->examination;
    if (examination->overlaps && work->outcome.verdict == VERDICT_PASSED &&
        work->test_case->group != GROUP_TIMED)
        return true;
    for (size_t i = 0; !work->test_case->inspect && i < examination->open_count; i++)
        if (!examination->open_cases[i].test_case->inspect)
            return false;
    struct time_account *account = &examination->device.access->account;
    double *phase = account_enter(account, &account->spent.inspecting);
    bool is_left = inspectors_leave_for_device(&examination->inspectors, job);
    account_enter(account, phase);
    return is_left;
}

static void cause_adopt(struct case_work *work, const struct known_failure *earlier)
{
    struct finding *finding = &work->outcome.finding;
    const struct finding on_device = *finding;
    finding_say(finding, "A stray access, like that found in the case \"%s\". %s",
                earlier->case_name, on_device.summary);
    work->outcome.verdict = earlier->cause;
    work->is_explained = true;
}

/* For a case that did not ask to be inspected. */
static bool cause_is_wanted(const struct case_work *work, const struct known_failure *earlier)
{
    const struct examination *examination = work->examination;
    if (work->outcome.verdict == VERDICT_PASSED || !examination->explain ||
        !inspection_is_practical(work->launch.shape))
        return false;
    /* A guard hit is a memory error whatever Oclgrind finds, so it needs a line only once. */
    if (work->outcome.verdict == VERDICT_MEMORY_ERROR)
        return !stray_is_placed(examination->result);
    return !failure_had_no_cause(earlier);
}

static bool inspection_begin(struct case_work *work)
{
    struct examination *examination = work->examination;
    if (examination->why_not_inspected)
        return !work->test_case->inspect || inspection_skip(work, examination->why_not_inspected);
    struct fault_listener listener = {work->test_case->hidden ? NULL : fault_announce, examination};
    struct inspection_job *job = inspectors_submit(
        &examination->inspectors, &examination->device.planner.plan, listener, &work->error);
    if (!job)
        return false;
    if (!case_stays_open(work, job))
        return inspection_collect(work, job);
    examination->open_cases[examination->open_count++] =
        (struct open_case){work->test_case, work->judged, job};
    return true;
}

bool case_inspect(struct case_work *work)
{
    if (!kernel_ran(work->outcome.verdict) || !work->outcome.problem.c)
        return true;
    struct known_failure *earlier =
        known_failure_like(&work->examination->known_failures, work->test_case, &work->outcome);
    if (!work->test_case->inspect && !cause_is_wanted(work, earlier))
        return true;
    if (failure_was_traced_to_stray(earlier)) {
        cause_adopt(work, earlier);
        return true;
    }
    if (!inspection_begin(work))
        return false;
    if (earlier && work->judged->inspection == INSPECTION_DONE)
        *earlier = (struct known_failure){earlier->symptom, work->judged->name, work->found};
    return true;
}
