#include "harness/supervisor/session.h"

#include "harness/base/process.h"
#include "harness/process/spawn.h"

#define DRIVER_SECONDS 120   /* for work in which the student's code has no part */
#define PLANNING_SECONDS 3.0 /* it takes microseconds, on a device that may be busy */

/* The arena's size is a multiple of this, so that it tells a kernel nothing of a hidden shape. */
#define ARENA_STEP (64 * MIB)

void session_init(struct session *session, struct session_setup setup)
{
    *session = (struct session){.setup = setup};
    link_init(&session->link, (struct worker_setup){&setup.access->keeper, setup.folder_name,
                                                    setup.wrapper, .arena = -1});
    if (setup.role == SESSION_SIMULATOR && setup.access->language == LANGUAGE_OPENCL) {
        oclgrind_find(session->oclgrind);
        session->under_oclgrind[0] = session->oclgrind;
        session->link.worker.setup.wrapper = session->under_oclgrind;
    }
    session_make_room(session, ARENA_STEP);
}

void session_free(struct session *session)
{
    link_free(&session->link);
    arena_free(&session->arena);
}

void session_make_room(struct session *session, size_t size)
{
    if (size <= session->setup.arena_size)
        return;
    worker_kill(&session->link.worker);
    arena_free(&session->arena);
    session->setup.arena_size = (size + ARENA_STEP - 1) / ARENA_STEP * ARENA_STEP;
}

bool session_has(const struct session *session, unsigned generation)
{
    return session->link.worker.pid != 0 && session->generation == generation;
}

static double limit_of(const struct session *session, enum request_kind kind)
{
    const struct limits *limits = session->setup.limits;
    if (kind == REQUEST_CONFINE || kind == REQUEST_OPEN || kind == REQUEST_TRANSFER)
        return DRIVER_SECONDS;
    if (kind == REQUEST_RECORD)
        return MIN_OF(limits->launch_seconds, PLANNING_SECONDS);
    if (kind == REQUEST_RUN)
        return session->setup.role == SESSION_DEVICE ? limits->launch_seconds
                                                     : limits->inspect_seconds;
    return limits->build_seconds;
}

/* Returns the task's limit. */
static double task_begin(struct session *session, enum request_kind kind, struct shape shape)
{
    session->task = (struct worker_task){kind, shape, limit_of(session, kind)};
    session->task_start = clock_seconds();
    return session->task.limit;
}

enum worker_status session_send(struct session *session, const struct worker_request *request,
                                const void *attachment)
{
    struct worker_link *link = &session->link;
    enum request_kind first = request->announce ? REQUEST_BUILD : request->kind;
    enum worker_status status =
        link_ask(link, request, attachment, task_begin(session, first, request->shape));
    if (!request->announce || status == WORKER_TIMED_OUT)
        return status;
    double limit = task_begin(session, request->kind, request->shape);
    bool started = status == WORKER_OK && link->reply.status == REPLY_STARTED;
    return started ? link_await(link, limit) : status;
}

/* Only CUDA on a CPU may leave a case undone. */
static bool report_take(struct session *session, struct outcome *outcome)
{
    struct worker_report report;
    bool may_skip =
        session->setup.role == SESSION_SIMULATOR || access_emulates(session->setup.access);
    if (session->link.reply.status != REPLY_REPORTED || !session->unit ||
        !payload_read_report(&session->link.payload, &report) ||
        (report.verdict == VERDICT_SKIPPED && !may_skip))
        return false;
    outcome_set(outcome, report.verdict, report.kind, "%s", report.summary);
    unit_locate(session->unit, report.line, &outcome->finding);
    finding_name_other(&outcome->finding, session->unit, report.other_line);
    buffer_clear(&session->link.payload);
    return true;
}

bool session_judge(struct session *session, enum worker_status status, struct outcome *outcome)
{
    if (status == WORKER_OK && session->link.reply.status == REPLY_DONE)
        return true;
    session->overruns += status == WORKER_TIMED_OUT;
    if (status == WORKER_OK && report_take(session, outcome))
        return false;
    /* The sanitizer's log tells why a kernel faulted, and is lost if it is killed. */
    if (status == WORKER_OK && session->setup.role == SESSION_SANITIZED)
        worker_finish(&session->link.worker);
    failure_blame(&session->link, status, &session->task, outcome);
    return false;
}

bool session_time_out(struct session *session, struct shape shape, struct outcome *outcome)
{
    task_begin(session, REQUEST_RUN, shape);
    return session_judge(session, worker_end(&session->link.worker, WORKER_TIMED_OUT, NULL),
                         outcome);
}

bool session_ask(struct session *session, const struct worker_request *request,
                 const void *attachment, struct outcome *outcome)
{
    return session_judge(session, session_send(session, request, attachment), outcome);
}

bool session_ask_holding(struct session *session, const struct worker_request *request,
                         enum lock_mode mode, struct outcome *outcome)
{
    struct device_access *access = session->setup.access;
    struct error error;
    if (session->setup.role != SESSION_DEVICE)
        return session_ask(session, request, NULL, outcome);
    if (!access_hold(access, DEVICE_GPU, mode, &error))
        return outcome_blame_machine(outcome, &error);
    bool ok = session_ask(session, request, NULL, outcome);
    outcome->seconds = clock_seconds() - session->task_start;
    return access_hold(access, DEVICE_GPU, HOLD_NOTHING, &error)
               ? ok
               : outcome_blame_machine(outcome, &error);
}

bool session_start(struct session *session, struct outcome *outcome)
{
    const struct session_setup *setup = &session->setup;
    struct worker *worker = &session->link.worker;
    struct error error;
    if (worker->pid != 0)
        return true;
    if (!session->arena.memory &&
        !arena_create(&session->arena, setup->arena_size, setup->access->keeper.folder, &error))
        return outcome_blame_machine(outcome, &error);
    session->generation++;
    worker->setup.arena = session->arena.descriptor;
    worker->setup.memory_bytes = (size_t)setup->limits->memory_mib * MIB + setup->arena_size;
    if (worker_start(worker) != WORKER_OK)
        return outcome_blame_machine(outcome, &worker->why);
    struct worker_request request = {
        REQUEST_CONFINE, .open = {setup->access->address, setup->role == SESSION_SIMULATOR,
                                  setup->confinement != CONFINEMENT_NONE, setup->arena_size,
                                  setup->records, setup->role == SESSION_SANITIZED}};
    if (request.open.simulated && setup->access->language == LANGUAGE_CUDA)
        request.open.address.back_end = BACK_END_CUDA_CPU;
    if (!session_ask(session, &request, NULL, outcome))
        return false;
    /* Opening a GPU slows another test's launch by an eighth, so it takes its turn like one. */
    request.kind = REQUEST_OPEN;
    if (!session_ask_holding(session, &request, HOLD_SHARED, outcome))
        return false;
    if (payload_read(&session->link.payload, &session->opened, sizeof session->opened) &&
        (session->opened.confined || setup->confinement != CONFINEMENT_REQUIRED))
        return true;
    worker_kill(worker);
    return outcome_fail(outcome, VERDICT_SYSTEM_ERROR, FINDING_CRASH,
                        "a worker could not be confined: %s", session->opened.confinement);
}

bool session_start_confined(struct session *session, struct outcome *outcome)
{
    struct outcome confined;
    session->setup.confinement = CONFINEMENT_TRIED;
    for (int tries = 0; tries < 2; tries++)
        if (session_start(session, &confined)) {
            if (session->opened.confined)
                session->setup.confinement = CONFINEMENT_REQUIRED;
            return true;
        }
    session->setup.confinement = CONFINEMENT_NONE;
    if (!session_start(session, outcome))
        return false;
    text_format(session->opened.confinement, sizeof session->opened.confinement,
                "the driver fails when confined (%s)", confined.finding.summary);
    return true;
}
