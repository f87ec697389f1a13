#include "harness/supervisor/blame.h"

#include <sys/statvfs.h>

static void build_blame(const struct worker_link *link, enum worker_status status,
                        const struct worker_task *task, struct outcome *outcome)
{
    if (status == WORKER_TIMED_OUT)
        outcome_set(outcome, VERDICT_BUILD_ERROR, FINDING_BUILD_FAILED,
                    "The compiler was still at work after %g s. Unroll less.", task->limit);
    else if (status == WORKER_CRASHED)
        outcome_set(outcome, VERDICT_BUILD_ERROR, FINDING_BUILD_FAILED,
                    "The compiler gave up on this file (%s).", link->worker.why.message);
    else
        outcome_set(outcome, VERDICT_BUILD_ERROR, FINDING_BUILD_FAILED, "It does not compile.");
}

static void launch_blame(const struct worker_link *link, enum worker_status status,
                         const struct worker_task *task, struct outcome *outcome)
{
    struct short_text shape = shape_shown(task->shape);
    const char *why = link->worker.why.message;
    if (status == WORKER_TIMED_OUT)
        outcome_set(outcome, VERDICT_TIMEOUT, FINDING_TIMEOUT,
                    "One launch at %s (M×N×K) was stopped at the limit of %g s.", shape.text,
                    task->limit);
    else if (status == WORKER_CRASHED)
        outcome_set(outcome, VERDICT_CRASHED, FINDING_CRASH,
                    "The kernel crashed at %s (M×N×K): %s.", shape.text, why);
    else if (link->reply.status == REPLY_REFUSED)
        outcome_set(outcome, VERDICT_LAUNCH_ERROR, FINDING_LAUNCH_REFUSED,
                    "The device will not launch the kernel: %.200s.", why);
    else
        outcome_set(outcome, VERDICT_CRASHED, FINDING_CRASH,
                    "The device faulted at %s (M×N×K), as it does on an access that is far outside "
                    "an array or misaligned: %.200s.",
                    shape.text, why);
}

static void planning_blame(const struct worker_link *link, enum worker_status status,
                           const struct worker_task *task, struct outcome *outcome)
{
    struct short_text shape = shape_shown(task->shape);
    if (status == WORKER_TIMED_OUT)
        outcome_set(outcome, VERDICT_LAUNCH_ERROR, FINDING_PLANNING_FAILED,
                    "Planning the launch for %s (M×N×K) was stopped at the limit of %g s. Look for "
                    "an endless loop in the host function, or in what the SGEMM_ macros call.",
                    shape.text, task->limit);
    else
        outcome_set(outcome, VERDICT_LAUNCH_ERROR, FINDING_PLANNING_FAILED,
                    "The host function, or the code of the SGEMM_ macros, failed at %s (M×N×K): "
                    "%.200s.",
                    shape.text, link->worker.why.message);
}

/* A compiler that cannot write its files dies or refuses, just as it does for a bad kernel. */
static bool disk_is_full(const struct worker *worker)
{
    struct statvfs disk;
    return statvfs(worker->folder, &disk) == 0 && disk.f_blocks > 0 &&
           (size_t)disk.f_bavail * disk.f_frsize < 4 * MIB;
}

void failure_blame(struct worker_link *link, enum worker_status status,
                   const struct worker_task *task, struct outcome *outcome)
{
    struct worker *worker = &link->worker;
    bool replied = status == WORKER_OK;
    bool broken = status == WORKER_FAILED || (replied && link->reply.status == REPLY_BROKEN);
    if (replied)
        error_set(&worker->why, ERROR_SYSTEM, "%.300s", buffer_text(&link->payload));
    if (disk_is_full(worker))
        broken = !error_system(&worker->why, "the disk that holds %s is full", worker->folder);
    if (broken || link->reply.status != REPLY_REFUSED)
        worker_kill(worker);
    if (task->kind == REQUEST_CONFINE || task->kind == REQUEST_OPEN)
        outcome_set(outcome, VERDICT_SYSTEM_ERROR, FINDING_CRASH,
                    "cannot open the device: %s %.200s", worker->why.message,
                    buffer_text(&worker->log));
    else if (task->kind == REQUEST_TRANSFER)
        outcome_set(outcome, VERDICT_SYSTEM_ERROR, FINDING_CRASH, "cannot copy the matrices: %s",
                    worker->why.message);
    else if (broken)
        (void)outcome_blame_machine(outcome, &worker->why);
    else if (task->kind == REQUEST_RECORD)
        planning_blame(link, status, task, outcome);
    else
        (task->kind == REQUEST_BUILD ? build_blame : launch_blame)(link, status, task, outcome);
}
