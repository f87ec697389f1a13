#include "grader/server/queue/leases.h"

#include <string.h>

#define TRIES_MOST "3"
#define SIGHTINGS_PER_LEASE 6 /* each one that is recorded costs a write to the disk */
#define DEAD_WORKER_LISTED_SECONDS 3600
#define ANSWER_FILES_LARGEST (8 * MIB)
#define INBOX_PAGE "200"

/* Ends a job's lease with no answer. `problem` is NULL if that should not count as a try. */
static bool job_put_back(const struct queue *queue, const char *job, const char *problem,
                         struct error *error)
{
    static const char *const statements[] = {
        "UPDATE jobs SET tries = tries + 1, problem = ?2 WHERE job = ?1 AND ?2 IS NOT NULL",
        "UPDATE jobs SET state = CASE WHEN tries >= " TRIES_MOST " THEN 'set-aside'"
        "  WHEN EXISTS (SELECT 1 FROM jobs other"
        "   WHERE other.student = jobs.student AND other.state = 'waiting'"
        "   AND other.number > jobs.number) THEN 'replaced'"
        "  ELSE 'waiting' END WHERE job = ?1",
        /* The student was not served, so the job that replaces it takes its place. */
        "UPDATE jobs SET last_served = lost.last_served, waiting_since = lost.waiting_since"
        " FROM (SELECT * FROM jobs WHERE job = ?1 AND state = 'replaced') lost"
        " WHERE jobs.student = lost.student AND jobs.state = 'waiting'",
        NULL};
    return sql_run_each(queue->database, statements, SQL_VALUES(SQL_TEXT(job), SQL_TEXT(problem)),
                        error);
}

bool leases_expire(const struct queue *queue, struct error *error)
{
    if (queue->lease.since > queue_alive_after(queue))
        return true;
    g_autoptr(cJSON) rows =
        sql_rows(queue->database,
                 "SELECT job FROM jobs LEFT JOIN workers USING (board, worker)"
                 " WHERE board = ?1 AND state = 'running' AND coalesce(seen, 0) <= ?2",
                 SQL_VALUES(SQL_TEXT(queue->board), SQL_NUMBER(queue_alive_after(queue))), error);
    bool ok = rows != NULL;
    for (const cJSON *row = ok ? rows->child : NULL; ok && row; row = row->next)
        ok = job_put_back(queue, json_member_text(row, "job"), "its worker fell silent", error);
    return ok;
}

static bool worker_note(const struct queue *queue, const struct worker_poll *poll,
                        const char *token, struct error *error)
{
    static const char *const statements[] = {
        "INSERT INTO workers VALUES (?1, ?2, ?3, ?4, ?5, ?6)"
        " ON CONFLICT DO UPDATE SET seen = ?6 WHERE abs(?6 - seen) > ?7",
        "DELETE FROM workers WHERE board = ?1 AND (seen < ?8 OR (worker = ?2 AND ?9))", NULL};
    return sql_run_each(
        queue->database, statements,
        SQL_VALUES(SQL_TEXT(queue->board), SQL_TEXT(poll->worker), SQL_TEXT(token),
                   SQL_TEXT(poll->device), SQL_INTEGER(poll->slots), SQL_NUMBER(queue->now),
                   SQL_NUMBER(queue->lease.seconds / SIGHTINGS_PER_LEASE),
                   SQL_NUMBER(queue_alive_after(queue) - DEAD_WORKER_LISTED_SECONDS),
                   SQL_INTEGER(poll->leaving)),
        error);
}

static bool poll_holds(const struct worker_poll *poll, const char *job)
{
    for (size_t i = 0; !poll->leaving && i < poll->holding_count; i++)
        if (strcmp(poll->holding[i].text, job) == 0)
            return true;
    return false;
}

/* The worker has let these go, or the answer that gave them never reached it. */
static bool unheld_put_back(const struct queue *queue, const struct worker_poll *poll,
                            struct error *error)
{
    g_autoptr(cJSON) rows =
        sql_rows(queue->database,
                 "SELECT job FROM jobs WHERE board = ?1 AND state = 'running' AND worker = ?2",
                 SQL_VALUES(SQL_TEXT(queue->board), SQL_TEXT(poll->worker)), error);
    bool ok = rows != NULL;
    for (const cJSON *row = ok ? rows->child : NULL; ok && row; row = row->next)
        ok = poll_holds(poll, json_member_text(row, "job")) ||
             job_put_back(queue, json_member_text(row, "job"), NULL, error);
    return ok;
}

/* Makes rows of "job" into what a worker is given, and leaves out those past the size limit. */
static cJSON *jobs_describe(const struct queue *queue, const cJSON *rows, struct error *error)
{
    g_autoptr(cJSON) jobs = cJSON_CreateArray();
    bool ok = rows && (jobs || error_memory(error));
    size_t bytes = 0;
    for (const cJSON *row = ok ? rows->child : NULL; ok && row && bytes < ANSWER_FILES_LARGEST;
         row = row->next) {
        cJSON *job = NULL;
        ok = sql_row(queue->database,
                     "SELECT job, id, jobs.name, submitted, hands_in 'hands_in?',"
                     " state = 'done' 'answered?', files FROM jobs"
                     " JOIN sources USING (student, source) JOIN students ON key = student"
                     " WHERE job = ?1",
                     SQL_VALUES(SQL_TEXT(json_member_text(row, "job"))), &job, error);
        bytes += strlen(json_member_text(job, "files"));
        ok = ok &&
             (cJSON_AddItemToArray(jobs, job) || error_system(error, "a job has no source")) &&
             row_make_json(job, "files", error);
    }
    return ok ? g_steal_pointer(&jobs) : NULL;
}

/* A student has one job running at most, so their kernels can hold up only one slot. */
static cJSON *jobs_lease(const struct queue *queue, const struct worker_poll *poll,
                         struct error *error)
{
    int wanted = queue->paused || poll->leaving ? 0 : poll->wanted;
    g_autoptr(cJSON) rows =
        sql_rows(queue->database,
                 "SELECT job FROM jobs WHERE board = ?1 AND state = 'waiting' AND student NOT IN"
                 " (SELECT student FROM jobs WHERE board = ?1 AND state = 'running')"
                 " ORDER BY last_served, waiting_since LIMIT ?2",
                 SQL_VALUES(SQL_TEXT(queue->board), SQL_INTEGER(wanted)), error);
    g_autoptr(cJSON) jobs = jobs_describe(queue, rows, error);
    bool ok = jobs != NULL;
    for (const cJSON *job = ok ? jobs->child : NULL; ok && job; job = job->next)
        ok = sql_run(queue->database,
                     "UPDATE jobs SET state = 'running', worker = ?3, started = ?4, seconds = NULL,"
                     " served = (SELECT coalesce(max(served), 0) + 1 FROM jobs WHERE board = ?1)"
                     " WHERE job = ?2",
                     SQL_VALUES(SQL_TEXT(queue->board), SQL_TEXT(json_member_text(job, "job")),
                                SQL_TEXT(poll->worker), SQL_NUMBER(queue->now)),
                     error);
    return ok ? g_steal_pointer(&jobs) : NULL;
}

static bool newest_add(const struct queue *queue, cJSON *answer, struct error *error)
{
    g_autoptr(cJSON) newest = NULL;
    return sql_row(queue->database,
                   "SELECT job FROM jobs WHERE board = ?1 AND inbox = 1"
                   " ORDER BY number DESC LIMIT 1",
                   SQL_VALUES(SQL_TEXT(queue->board)), &newest, error) &&
           (cJSON_AddStringToObject(answer, "newest", json_member_text(newest, "job")) ||
            error_memory(error));
}

bool leases_poll(const struct queue *queue, const struct worker_poll *poll, const char *token,
                 cJSON *answer, struct error *error)
{
    return worker_note(queue, poll, token, error) && unheld_put_back(queue, poll, error) &&
           leases_expire(queue, error) &&
           rows_put(answer, "jobs", jobs_lease(queue, poll, error), error) &&
           newest_add(queue, answer, error) &&
           (cJSON_AddNumberToObject(answer, "lease_seconds", queue->lease.seconds) ||
            error_memory(error));
}

static bool answer_store(const struct queue *queue, const struct job_outcome *outcome,
                         const cJSON *result, struct error *error)
{
    static const char *const statements[] = {
        "INSERT OR REPLACE INTO answers SELECT student, source, ?3, ?4, ?5, ?6, ?7, ?8, ?9"
        " FROM jobs WHERE board = ?1 AND job = ?2",
        "UPDATE jobs SET state = 'done', seconds = iif(state = 'running', ?10 - started, NULL)"
        " WHERE board = ?1 AND job = ?2 AND state IN ('waiting', 'running', 'set-aside')",
        NULL};
    if (!outcome->report || !cJSON_IsObject(result))
        return error_input(error, "an answer needs a report and a result");
    char *text = cJSON_PrintUnformatted(result);
    bool ok =
        text ? sql_run_each(queue->database, statements,
                            SQL_VALUES(SQL_TEXT(queue->board), SQL_TEXT(outcome->job.text),
                                       SQL_TEXT(outcome->edition),
                                       SQL_TEXT(verdict_names[outcome->verdict]),
                                       SQL_NUMBER(outcome->gflops), SQL_NUMBER(outcome->points),
                                       SQL_NUMBER(outcome->maximum), SQL_TEXT(outcome->report),
                                       SQL_TEXT(text), SQL_NUMBER(queue->now)),
                            error)
             : error_memory(error);
    cJSON_free(text);
    return ok;
}

bool leases_finish(const struct queue *queue, const struct job_outcome *outcome,
                   const cJSON *result, struct error *error)
{
    if (outcome->verdict != VERDICT_SYSTEM_ERROR)
        return answer_store(queue, outcome, result, error);
    g_autoptr(cJSON) held = NULL;
    return sql_row(queue->database,
                   "SELECT 1 FROM jobs"
                   " WHERE board = ?1 AND job = ?2 AND state = 'running' AND worker = ?3",
                   SQL_VALUES(SQL_TEXT(queue->board), SQL_TEXT(outcome->job.text),
                              SQL_TEXT(outcome->worker)),
                   &held, error) &&
           (!held || job_put_back(queue, outcome->job.text, outcome->problem, error));
}

bool inbox_read(const struct queue *queue, struct job_key after, cJSON *answer, struct error *error)
{
    g_autoptr(cJSON) rows =
        sql_rows(queue->database,
                 "SELECT job FROM jobs WHERE board = ?1 AND inbox = 1 AND number >"
                 " coalesce((SELECT number FROM jobs WHERE board = ?1 AND job = ?2), 0)"
                 " ORDER BY number LIMIT " INBOX_PAGE,
                 SQL_VALUES(SQL_TEXT(queue->board), SQL_TEXT(after.text)), error);
    return rows_put(answer, "jobs", jobs_describe(queue, rows, error), error) &&
           newest_add(queue, answer, error);
}
