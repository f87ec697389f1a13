/* Whose fault it is when a worker fails, and how to say so. */
#include "harness/supervisor/runner.h"

#include <stdarg.h>
#include <stdio.h>
#include <sys/statvfs.h>

void outcome_set(struct outcome *outcome, enum verdict verdict, enum finding_kind kind,
                 const char *format, ...)
{
    char text[2 * KIB];
    va_list list;
    va_start(list, format);
    if (vsnprintf(text, sizeof text, format, list) < 0)
        text[0] = '\0';
    va_end(list);
    outcome->verdict = verdict;
    outcome->finding = (struct finding){.kind = kind};
    text_copy(outcome->finding.summary, sizeof outcome->finding.summary, text);
}

static bool build_blame(struct runner *runner, enum link_status status, struct outcome *outcome)
{
    const struct worker *worker = &runner->worker;
    if (status == LINK_TIMED_OUT)
        return outcome_fail(outcome, VERDICT_BUILD_ERROR, FINDING_BUILD_FAILED,
                            "The compiler was still at work after %g s. Unroll less.",
                            runner->rig->assignment->limits.build_seconds);
    if (status == LINK_CRASHED)
        return outcome_fail(outcome, VERDICT_BUILD_ERROR, FINDING_BUILD_FAILED,
                            "The compiler gave up on this file (%s).", worker->why.message);
    return outcome_fail(outcome, VERDICT_BUILD_ERROR, FINDING_BUILD_FAILED, "It does not compile.");
}

static bool launch_blame(struct runner *runner, enum link_status status, struct outcome *outcome)
{
    const struct worker *worker = &runner->worker;
    struct short_text shape = shape_shown(runner->asked);
    if (status == LINK_TIMED_OUT)
        return outcome_fail(outcome, VERDICT_TIMEOUT, FINDING_TIMEOUT,
                            "One launch at %s (M×N×K) was stopped at the limit of %g s.",
                            shape.text, runner->rig->assignment->limits.launch_seconds);
    if (status == LINK_CRASHED)
        return outcome_fail(outcome, VERDICT_CRASHED, FINDING_CRASH,
                            "The kernel crashed at %s (M×N×K): %s.", shape.text,
                            worker->why.message);
    if (worker->reply.status == REPLY_REFUSED)
        return outcome_fail(outcome, VERDICT_LAUNCH_ERROR, FINDING_LAUNCH_REFUSED,
                            "The device will not launch the kernel: %.200s.",
                            buffer_text(&worker->payload));
    return outcome_fail(
        outcome, VERDICT_CRASHED, FINDING_CRASH,
        "The device faulted at %s (M×N×K), as it does on an access that is far outside "
        "an array or misaligned: %.200s.",
        shape.text, buffer_text(&worker->payload));
}

/* A compiler that cannot write its files dies or refuses, just as it does for a bad kernel. */
static bool disk_is_full(const struct worker *worker)
{
    struct statvfs disk;
    return statvfs(worker->folder, &disk) == 0 && disk.f_blocks > 0 &&
           (size_t)disk.f_bavail * disk.f_frsize < 4 * MIB;
}

bool runner_judge_reply(struct runner *runner, enum link_status status, enum request_kind kind,
                        struct outcome *outcome)
{
    struct worker *worker = &runner->worker;
    if (status == LINK_OK && worker->reply.status == REPLY_DONE)
        return true;
    runner->overruns += status == LINK_TIMED_OUT;
    bool broken = status == LINK_OK && worker->reply.status == REPLY_BROKEN;
    if (status == LINK_OK)
        error_set(&worker->why, ERROR_SYSTEM, "%.300s", buffer_text(&worker->payload));
    if (disk_is_full(worker))
        broken = !error_system(&worker->why, "the disk that holds %s is full", worker->folder);
    if (broken || (status == LINK_OK && worker->reply.status != REPLY_REFUSED))
        worker_kill(worker);
    if (kind == REQUEST_OPEN)
        return outcome_fail(outcome, VERDICT_SYSTEM_ERROR, FINDING_CRASH,
                            "cannot open the device: %s %.200s", worker->why.message,
                            buffer_text(&worker->said));
    if (kind == REQUEST_LOAD || kind == REQUEST_FETCH)
        return outcome_fail(outcome, VERDICT_SYSTEM_ERROR, FINDING_CRASH,
                            "cannot copy the matrices: %s", worker->why.message);
    if (broken || status == LINK_FAILED)
        return outcome_blame_machine(outcome, &worker->why);
    return (kind == REQUEST_BUILD ? build_blame : launch_blame)(runner, status, outcome);
}
