#include "grader/server/http/queue_routes.h"

#include "grader/server/queue/arrival.h"
#include "grader/server/queue/job_views.h"
#include "grader/server/queue/leases.h"
#include "grader/server/queue/orders.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define NO_JOB "you have no job of that name"

/* The time is taken before any wait for the database, so that a busy server makes nobody late. */
static struct queue queue_of(const struct request *request)
{
    return (struct queue){.board = request->name, .lease = request->lease, .now = queue_clock()};
}

/* End it with service_read_end, whether or not this succeeds. */
static bool reading_begin(struct service *service, struct queue *queue, struct error *error)
{
    queue->database = service_read(service);
    return queue_load(queue, error);
}

/* End it with writing_end, whether or not this succeeds. */
static bool writing_begin(struct service *service, struct queue *queue, struct error *error)
{
    queue->database = service_write(service);
    return sql_begin(queue->database, error) && queue_load(queue, error);
}

static bool writing_end(struct service *service, struct queue *queue, bool ok, struct error *error)
{
    ok = sql_finish(queue->database, ok, error);
    return service_write_end(service, NULL, error) && ok;
}

/* The rank is read from the public board, so the two cannot disagree. */
static bool rank_add(struct service *service, const char *name, cJSON *job)
{
    g_autoptr(GBytes) bytes = service_board(service, name).bytes;
    size_t size = 0;
    const char *text = bytes ? g_bytes_get_data(bytes, &size) : "";
    g_autoptr(cJSON) board = cJSON_ParseWithLength(text, size);
    const cJSON *entries = cJSON_GetObjectItemCaseSensitive(board, "entries"), *entry;
    double rank = NAN;
    cJSON_ArrayForEach (entry, entries)
        if (strcmp(json_member_text(entry, "name"), json_member_text(job, "entry")) == 0)
            rank = row_number(entry, "rank");
    return cJSON_AddNumberToObject(job, "rank", rank) &&
           cJSON_AddNumberToObject(job, "ranked", cJSON_GetArraySize(entries)) &&
           cJSON_AddBoolToObject(job, "frozen", *json_member_text(board, "frozen") != '\0');
}

/* `arrival` is NULL unless the job has just been sent. */
static struct reply job_reply(struct service *service, const struct request *request,
                              const struct arrival *arrival)
{
    struct queue queue = queue_of(request);
    struct error error;
    g_autoptr(cJSON) job = NULL;
    bool ok = reading_begin(service, &queue, &error) &&
              view_job(&queue, &request->holder, arrival ? arrival->job.text : request->job, &job,
                       &error);
    service_read_end(service);
    bool done = strcmp(json_member_text(job, "state"), "done") == 0;
    if (job && ((done && !rank_add(service, request->name, job)) ||
                (arrival && !cJSON_AddBoolToObject(job, "charged", arrival->charged))))
        return reply_json(500, NULL);
    struct reply reply = reply_view(ok, g_steal_pointer(&job), NO_JOB, &error);
    reply.routine = reply.status == 200 && !arrival && !done;
    return reply;
}

static struct reply answer_job(struct service *service, const struct request *request)
{
    return job_reply(service, request, NULL);
}

static struct reply arrival_refusal(const struct arrival *arrival)
{
    if (arrival->retry_seconds == 0)
        return reply_refusal(403, arrival->refusal);
    g_autofree char *seconds = g_strdup_printf("%d", arrival->retry_seconds);
    return reply_with_header(reply_refusal(429, arrival->refusal), "Retry-After", seconds);
}

static struct reply answer_submission(struct service *service, const struct request *request)
{
    struct queue queue = queue_of(request);
    struct error error;
    struct submission submission;
    struct link_holder holder = {0};
    struct arrival arrival = {0};
    bool ok =
        submission_parse(buffer_text(&request->body), request->body.length, &submission, &error);
    if (ok) {
        /* The link may have been revoked while the body came. */
        ok = writing_begin(service, &queue, &error) &&
             holder_find(queue.database, request->name, request->bearer, &holder, &error) &&
             (!holder.key || arrival_take(&queue, &holder, &submission, &arrival, &error));
        ok = writing_end(service, &queue, ok, &error);
    }
    submission_free(&submission);
    if (!ok)
        return error.kind == ERROR_SUBMISSION ? reply_refusal(413, error.message)
                                              : reply_failure(&error);
    if (!holder.key)
        return reply_refusal(404, NO_LINK);
    return arrival.job.text[0] ? job_reply(service, request, &arrival) : arrival_refusal(&arrival);
}

static struct reply answer_jobs(struct service *service, const struct request *request)
{
    struct queue queue = queue_of(request);
    struct error error;
    cJSON *view = NULL;
    bool ok = reading_begin(service, &queue, &error) &&
              view_jobs(&queue, &request->holder, &view, &error);
    service_read_end(service);
    return reply_view(ok, view, NO_BOARD, &error);
}

static struct reply answer_source(struct service *service, const struct request *request)
{
    struct queue queue = queue_of(request);
    struct error error;
    cJSON *view = NULL;
    bool ok = reading_begin(service, &queue, &error) &&
              view_job_source(&queue, &request->holder, request->job, &view, &error);
    service_read_end(service);
    return reply_view(ok, view, NO_JOB, &error);
}

/* The rest are the requests of workers and of staff. Each is one transaction. */
struct queue_call {
    const struct request *request;
    struct queue queue;
    cJSON *body, *answer;
    /* A body fills one of these. */
    struct worker_poll poll;
    struct job_outcome outcome;
    struct job_key job;
};

struct queue_task {
    bool (*act)(struct queue_call *call, struct error *error);
    const struct field *fields; /* of the body, or NULL if there is none */
    size_t offset;              /* of what they fill in the call */
};

static bool call_perform(struct service *service, const struct queue_task *task,
                         struct queue_call *call, struct error *error)
{
    const struct buffer *text = &call->request->body;
    if (task->fields &&
        !(call->body = queue_body_parse(buffer_text(text), text->length, task->fields,
                                        (char *)call + task->offset, error)))
        return false;
    bool ok =
        writing_begin(service, &call->queue, error) &&
        (!call->queue.exists || (((call->answer = cJSON_CreateObject()) || error_memory(error)) &&
                                 task->act(call, error)));
    return writing_end(service, &call->queue, ok, error);
}

static struct reply answer_task(struct service *service, const struct request *request)
{
    struct queue_call call = {request, queue_of(request),
                              .outcome = {.gflops = NAN, .points = NAN, .maximum = NAN}};
    struct error error;
    bool ok = call_perform(service, request->route->task, &call, &error);
    if (!ok)
        g_clear_pointer(&call.answer, cJSON_Delete);
    const cJSON *jobs = cJSON_GetObjectItemCaseSensitive(call.answer, "jobs");
    bool idle = call.poll.slots > 0 && jobs && !jobs->child;
    /* The body is sound, but what it asks cannot be done. */
    bool beyond = !ok && call.body && error.kind == ERROR_INPUT;
    struct reply reply =
        beyond ? reply_refusal(422, error.message) : reply_view(ok, call.answer, NO_BOARD, &error);
    reply.routine = idle;
    cJSON_Delete(call.body);
    free(call.outcome.report);
    return reply;
}

static bool poll_act(struct queue_call *call, struct error *error)
{
    return leases_poll(&call->queue, &call->poll, call->request->token.name, call->answer, error);
}

static bool finish_act(struct queue_call *call, struct error *error)
{
    return leases_finish(&call->queue, &call->outcome,
                         cJSON_GetObjectItemCaseSensitive(call->body, "result"), error);
}

static bool inbox_act(struct queue_call *call, struct error *error)
{
    return inbox_read(&call->queue, call->job, call->answer, error);
}

static bool show_act(struct queue_call *call, struct error *error)
{
    return leases_expire(&call->queue, error) && view_queue(&call->queue, call->answer, error);
}

static bool pause_act(struct queue_call *call, struct error *error)
{
    return queue_pause(&call->queue, true, error);
}

static bool resume_act(struct queue_call *call, struct error *error)
{
    return queue_pause(&call->queue, false, error);
}

static bool retry_act(struct queue_call *call, struct error *error)
{
    return job_retry(&call->queue, call->job, error);
}

static bool drop_act(struct queue_call *call, struct error *error)
{
    return job_drop(&call->queue, call->job, error);
}

#define TASK(...)                                   \
    answer_task, .task = &(const struct queue_task) \
    {                                               \
        __VA_ARGS__                                 \
    }
#define INTO(member) offsetof(struct queue_call, member)
#define FOR_STUDENTS .caller = CALLER_STUDENT
#define FOR_WORKERS(largest) .caller = CALLER_WORKER, .body_most = (largest)
#define FOR_STAFF .caller = CALLER_STAFF, .body_most = QUEUE_REQUEST_LARGEST

const struct route queue_routes[] = {
    {"POST", BOARD_API "/jobs", answer_submission, FOR_STUDENTS,
     .body_most = SUBMISSION_BODY_LARGEST, .too_large = SUBMISSION_TOO_LARGE},
    {"GET", BOARD_API "/jobs", answer_jobs, FOR_STUDENTS},
    {"GET", BOARD_API "/jobs/*", answer_job, FOR_STUDENTS},
    {"GET", BOARD_API "/jobs/*/source", answer_source, FOR_STUDENTS},
    {"POST", BOARD_API "/queue/poll", TASK(poll_act, worker_poll_fields, INTO(poll)),
     FOR_WORKERS(QUEUE_REQUEST_LARGEST)},
    {"POST", BOARD_API "/queue/finish", TASK(finish_act, job_outcome_fields, INTO(outcome)),
     FOR_WORKERS(JOB_OUTCOME_LARGEST)},
    {"POST", BOARD_API "/queue/inbox", TASK(inbox_act, job_key_fields, INTO(job)),
     FOR_WORKERS(QUEUE_REQUEST_LARGEST)},
    {"GET", BOARD_API "/queue", TASK(.act = show_act), FOR_STAFF},
    {"POST", BOARD_API "/queue/pause", TASK(.act = pause_act), FOR_STAFF},
    {"POST", BOARD_API "/queue/resume", TASK(.act = resume_act), FOR_STAFF},
    {"POST", BOARD_API "/queue/retry", TASK(retry_act, job_key_fields, INTO(job)), FOR_STAFF},
    {"POST", BOARD_API "/queue/drop", TASK(drop_act, job_key_fields, INTO(job)), FOR_STAFF},
    {0},
};
