#include "grader/dispatch/queue_line.h"

#include "grader/client/failure.h"
#include "grader/client/publish.h"
#include "harness/base/process.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define PAUSE_AFTER_FAILURE_SECONDS 0.5
#define POLLS_PER_LEASE 6
/* For so long a drift may have an answered job measured again. */
#define ANSWER_KEPT_SECONDS 3600
#define UNAUTHORISED 401

void line_open(struct queue_line *line, const struct client *client, const char *board,
               const struct store *store)
{
    *line = (struct queue_line){
        .store = store,
        .inbox = {client, board,
                  .answered = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)},
        .poll = {.slots = 1},
        .seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .jobs = g_ptr_array_new_with_free_func(g_free),
        .class_is_stale = true};
    text_format(line->poll.worker, sizeof line->poll.worker, "%.60s-%d-%04x", g_get_host_name(),
                (int)getpid(), g_random_int() & 0xffff);
}

bool line_has_answers(const struct queue_line *line)
{
    for (guint i = 0; i < line->jobs->len; i++)
        if (((const struct held_job *)line->jobs->pdata[i])->stage == HELD_MEASURED)
            return true;
    return false;
}

/* Says each trouble once, however often it is met in a row. */
static void line_complain(struct queue_line *line, const struct error *error)
{
    if (strcmp(line->complaint, error->message) != 0)
        fprintf(stderr, "warning: %s\n", error->message);
    text_copy(line->complaint, sizeof line->complaint, error->message);
}

static void line_back_off(struct queue_line *line, const struct error *error)
{
    line_complain(line, error);
    line->resume = clock_seconds() + PAUSE_AFTER_FAILURE_SECONDS;
}

bool line_is_resting(const struct queue_line *line)
{
    return clock_seconds() < line->resume;
}

enum call_end {
    CALL_ANSWERED,
    CALL_REFUSED, /* for what its body holds, so it would be refused again */
    CALL_LATER,
    CALL_FATAL, /* the token or the address is wrong */
};

static enum call_end line_call(struct queue_line *line, const char *route, const cJSON *body,
                               cJSON **answer, struct error *error)
{
    long status = 0;
    *answer = client_post(line->inbox.client,
                          (struct call){line->inbox.board, route, .status = &status}, body, error);
    bool refused = status == 400 || status == 409 || status == 413 || status == 422;
    line->has_answered |= *answer || refused;
    if (*answer)
        return CALL_ANSWERED;
    if (status == UNAUTHORISED ||
        (status && !line->has_answered && !failure_of_status(status).passing))
        return CALL_FATAL;
    if (refused)
        line_complain(line, error);
    else
        line_back_off(line, error);
    return refused ? CALL_REFUSED : CALL_LATER;
}

static enum call_end line_poll(struct queue_line *line, int wanted, cJSON **answer,
                               struct error *error)
{
    struct worker_poll *poll = &line->poll;
    poll->holding_count = 0;
    for (guint i = 0; i < line->jobs->len && poll->holding_count < JOBS_HELD_MOST; i++) {
        const struct held_job *job = line->jobs->pdata[i];
        if (job->stage != HELD_ANSWERED)
            poll->holding[poll->holding_count++] = job->key;
    }
    poll->wanted = MIN(wanted, JOBS_HELD_MOST - (int)poll->holding_count);
    line->polled = clock_seconds();
    g_autoptr(cJSON) body = queue_body_write(worker_poll_fields, poll);
    enum call_end end = line_call(line, "queue/poll", body, answer, error);
    if (*answer)
        line->lease_seconds =
            cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(*answer, "lease_seconds"));
    return end;
}

void line_keep_alive(struct queue_line *line)
{
    g_autoptr(cJSON) answer = NULL;
    struct error met_again; /* by the next line_take, if it matters */
    if (!line_is_resting(line) &&
        !(clock_seconds() < line->polled + line->lease_seconds / POLLS_PER_LEASE))
        line_poll(line, 0, &answer, &met_again);
}

void line_close(struct queue_line *line)
{
    g_autoptr(cJSON) answer = NULL;
    struct error harmless; /* the leases then run out */
    line->poll.leaving = true;
    if (line->has_answered)
        line_poll(line, 0, &answer, &harmless);
    g_ptr_array_unref(line->jobs);
    g_hash_table_unref(line->seen);
    g_hash_table_unref(line->inbox.answered);
}

/* A job whose lease ran out may come back to the worker that still has it. */
static void line_hold(struct queue_line *line, const struct job *job)
{
    for (guint i = line->jobs->len; i-- > 0;) {
        const struct held_job *other = line->jobs->pdata[i];
        bool same = strcmp(other->key.text, job->key.text) == 0;
        if (same && other->stage != HELD_ANSWERED)
            return;
        if (other->stage == HELD_ANSWERED &&
            (same || other->answered + ANSWER_KEPT_SECONDS < clock_seconds()))
            g_ptr_array_remove_index(line->jobs, i);
    }
    struct held_job *held = g_new(struct held_job, 1);
    *held = (struct held_job){job->key, .source = stored_files_hash(job->submission.files)};
    text_copy(held->id, sizeof held->id, job->id);
    text_copy(held->label, sizeof held->label, job->label);
    g_ptr_array_add(line->jobs, held);
}

/* Jobs that are leased but not held go back at the next poll, with no try counted. */
bool line_take(struct queue_line *line, int wanted, struct error *error)
{
    g_autoptr(cJSON) answer = NULL;
    if (line_is_resting(line))
        return true;
    enum call_end end = line_poll(line, wanted, &answer, error);
    if (end != CALL_ANSWERED)
        return end != CALL_FATAL;
    g_autoptr(GPtrArray) jobs = jobs_from_json(answer, error);
    if (!jobs)
        return error_system(error, "the server's answer is not understood: %s", error->message);
    /* The inbox comes first, so that attempts of the same second stay in their order. */
    if (strcmp(json_member_text(answer, "newest"), line->inbox.last.text) != 0 ||
        line->collected == 0 || line->collected + INBOX_COLLECTION_SECONDS < clock_seconds()) {
        if (!inbox_collect(line->store, &line->inbox, error)) {
            if (line->inbox.server_failed)
                line_back_off(line, error);
            return line->inbox.server_failed;
        }
        line->collected = clock_seconds();
    }
    if (!inbox_admit(line->store, jobs, error))
        return false;
    for (guint i = 0; i < jobs->len; i++)
        line_hold(line, jobs->pdata[i]);
    return true;
}

/* A refused upload leaves the board behind until staff upload, but must not hold up the reports. */
static enum call_end line_upload(struct queue_line *line, const struct publication *publication,
                                 struct error *error)
{
    g_autoptr(cJSON) body = upload_to_json(&publication->upload);
    g_autoptr(cJSON) answer = NULL;
    enum call_end end = line_call(line, "results", body, &answer, error);
    return end == CALL_REFUSED ? CALL_ANSWERED : end;
}

static enum call_end line_answer(struct queue_line *line, struct held_job *job,
                                 const struct gradebook *book, struct error *error)
{
    g_autoptr(cJSON) body = job_outcome_of(job, line->poll.worker, book, error);
    g_autoptr(cJSON) answer = NULL;
    enum call_end end = body ? line_call(line, "queue/finish", body, &answer, error) : CALL_REFUSED;
    if (end == CALL_REFUSED && !job->problem[0]) {
        text_copy(job->problem, sizeof job->problem, error->message);
        return line_answer(line, job, book, error);
    }
    if (end != CALL_ANSWERED && end != CALL_REFUSED)
        return end;
    job->stage = HELD_ANSWERED;
    job->answered = clock_seconds();
    line->complaint[0] = '\0';
    return CALL_ANSWERED;
}

/* `ids` is NULL for the whole class. */
static enum call_end line_publish(struct queue_line *line, GHashTable *ids, struct error *error)
{
    struct publication publication;
    enum call_end end = ids ? CALL_LATER : CALL_ANSWERED;
    /* Staff may be in the middle of an edit. One student's damaged file must not stop the rest. */
    if (publication_for_queue(line->store, &(struct student_selection){ids, line->seen},
                              &publication, error))
        end = line_upload(line, &publication, error);
    else if (ids)
        line_back_off(line, error);
    else
        line_complain(line, error);
    for (guint i = 0; ids && end == CALL_ANSWERED && i < line->jobs->len; i++) {
        struct held_job *job = line->jobs->pdata[i];
        if (job->stage == HELD_MEASURED)
            end = line_answer(line, job, publication.book, error);
    }
    publication_free(&publication);
    return end;
}

bool line_deliver(struct queue_line *line, struct error *error)
{
    if (line_is_resting(line))
        return true;
    enum call_end end = line->class_is_stale ? line_publish(line, NULL, error) : CALL_ANSWERED;
    line->class_is_stale = end != CALL_ANSWERED;
    GHashTable *ids = line->inbox.answered;
    for (guint i = 0; i < line->jobs->len; i++) {
        const struct held_job *job = line->jobs->pdata[i];
        if (job->stage == HELD_MEASURED)
            g_hash_table_add(ids, g_strdup(job->id));
    }
    if (end == CALL_ANSWERED && g_hash_table_size(ids) > 0)
        end = line_publish(line, ids, error);
    if (end == CALL_ANSWERED)
        g_hash_table_remove_all(ids);
    return end != CALL_FATAL;
}
