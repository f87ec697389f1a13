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

bool case_inspect(struct case_work *work)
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
    if (!case_stays_open(work, job))
        return inspection_collect(work, job);
    examination->open_cases[examination->open_count++] =
        (struct open_case){work->test_case, work->judged, job};
    return true;
}
