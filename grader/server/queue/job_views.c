#include "grader/server/queue/job_views.h"

#include "grader/server/board/views.h"
#include "harness/model/language.h"
#include "harness/report/ink.h"

#include <math.h>
#include <string.h>

#define USUAL_JOB_SECONDS "10" /* until some have been measured */
#define POLL_SHORTEST_SECONDS 0.1
#define POLL_LONGEST_SECONDS 5.0

/* ?1 is the student, and ?2 is queue_alive_after. To a student, a dead worker's job is waiting. */
#define JOB_COLUMNS                                                                \
    "SELECT job, jobs.name, submitted, jobs.source, sha256, nullif(due, '') due,"  \
    " hands_in 'hands_in?', repeated 'repeated?',"                                 \
    " hands_in AND due <> '' AND submitted > due 'late?',"                         \
    " iif(state = 'running' AND coalesce(seen, 0) <= ?2, 'waiting', state) state," \
    " answers.verdict, answers.gflops, points, answers.maximum"
#define JOB_TABLES                                                                      \
    " FROM jobs JOIN students s ON key = jobs.student"                                  \
    " LEFT JOIN workers ON workers.board = jobs.board AND workers.worker = jobs.worker" \
    " LEFT JOIN answers ON state = 'done' AND answers.student = jobs.student"           \
    "  AND answers.source = jobs.source WHERE jobs.student = ?1"

static bool allowance_add(const struct queue *queue, const struct link_holder *holder, cJSON *view,
                          struct error *error)
{
    struct usage usage;
    return holder_usage(queue, holder, USAGE_NEW_FILES, &usage, error) &&
           ((cJSON_AddNumberToObject(view, "per_hour", queue->per_hour) &&
             cJSON_AddNumberToObject(view, "left", MAX(queue->per_hour - usage.count, 0))) ||
            error_memory(error));
}

/* The jobs ahead, and those that are running, share the slots of the workers that are alive. */
static bool wait_add(const struct queue *queue, cJSON *view, bool waiting, struct error *error)
{
    g_autoptr(cJSON) row = NULL;
    if (!sql_row(queue->database,
                 "SELECT count(*) workers, sum(slots) slots,"
                 " (SELECT count(*) FROM jobs WHERE board = ?1 AND state = 'running') running,"
                 " (SELECT count(*) FROM jobs WHERE board = ?1 AND state = 'waiting'"
                 "  AND (last_served, waiting_since) <"
                 "   (SELECT last_served, waiting_since FROM jobs WHERE job = ?3)) ahead,"
                 " (SELECT coalesce(avg(seconds), " USUAL_JOB_SECONDS ") FROM (SELECT seconds"
                 "  FROM jobs WHERE board = ?1 AND served > 0 AND seconds > 0"
                 "  ORDER BY served DESC LIMIT 20)) usual"
                 " FROM workers WHERE board = ?1 AND seen > ?2",
                 SQL_VALUES(SQL_TEXT(queue->board), SQL_NUMBER(queue_alive_after(queue)),
                            SQL_TEXT(json_member_text(view, "job"))),
                 &row, error))
        return false;
    double ahead = row_number(row, "ahead"), slots = row_number(row, "slots");
    double rounds = waiting ? fmax(ahead + row_number(row, "running") + 1 - slots, 0) / slots : 0;
    double until_start = waiting && queue->paused ? NAN : rounds * row_number(row, "usual");
    double poll = isnan(until_start) ? 1 : until_start / 10;
    return (cJSON_AddNumberToObject(view, "place", waiting ? ahead + 1 : 0) &&
            cJSON_AddNumberToObject(view, "wait_seconds",
                                    ceil(until_start + row_number(row, "usual"))) &&
            cJSON_AddNumberToObject(view, "poll_seconds",
                                    CLAMP(poll, POLL_SHORTEST_SECONDS, POLL_LONGEST_SECONDS)) &&
            cJSON_AddNumberToObject(view, "workers", row_number(row, "workers")) &&
            cJSON_AddBoolToObject(view, "paused", queue->paused)) ||
           error_memory(error);
}

static bool plain_report_add(cJSON *view, struct error *error)
{
    const char *coloured = json_member_text(view, "coloured_report");
    struct buffer plain = buffer_with_cap(strlen(coloured));
    inked_text_append(&plain, coloured, false);
    bool ok = buffer_check(&plain, error) &&
              ((*coloured ? cJSON_AddStringToObject(view, "report", buffer_text(&plain))
                          : cJSON_AddNullToObject(view, "report")) ||
               error_memory(error));
    buffer_free(&plain);
    return ok;
}

bool view_job(const struct queue *queue, const struct link_holder *holder, const char *job,
              cJSON **view, struct error *error)
{
    g_autoptr(cJSON) row = NULL;
    *view = NULL;
    bool ok = sql_row(
        queue->database,
        JOB_COLUMNS ", report coloured_report, result, " SHOWN_NAME_SQL " entry" JOB_TABLES
                    " AND job = ?3",
        SQL_VALUES(SQL_INTEGER(holder->key), SQL_NUMBER(queue_alive_after(queue)), SQL_TEXT(job)),
        &row, error);
    if (!row)
        return ok;
    bool waiting = strcmp(json_member_text(row, "state"), "waiting") == 0;
    bool running = strcmp(json_member_text(row, "state"), "running") == 0;
    ok = plain_report_add(row, error) && row_make_json(row, "result", error) &&
         allowance_add(queue, holder, row, error) &&
         (!(waiting || running) || wait_add(queue, row, waiting, error));
    *view = ok ? g_steal_pointer(&row) : NULL;
    return ok;
}

bool view_job_source(const struct queue *queue, const struct link_holder *holder, const char *job,
                     cJSON **view, struct error *error)
{
    g_autoptr(cJSON) row = NULL;
    bool ok = sql_row(queue->database,
                      "SELECT json_set(files, '$[0].name', name) files FROM jobs"
                      " JOIN sources USING (student, source) WHERE student = ?1 AND job = ?2",
                      SQL_VALUES(SQL_INTEGER(holder->key), SQL_TEXT(job)), &row, error) &&
              row_make_json(row, "files", error);
    *view = ok ? g_steal_pointer(&row) : NULL;
    return ok;
}

static bool language_add(const struct language *language, cJSON *list)
{
    cJSON *item = cJSON_CreateObject();
    return cJSON_AddItemToArray(list, item) &&
           cJSON_AddStringToObject(item, "ending", language->ending) &&
           cJSON_AddStringToObject(item, "kernel_file", language->kernel_file) &&
           cJSON_AddStringToObject(item, "telltale", language->telltale);
}

/* The private page names pasted code by these, and picks the kernel among dropped files. */
static bool languages_add(cJSON *view, struct error *error)
{
    cJSON *list = cJSON_AddArrayToObject(view, "languages");
    bool ok = list != NULL;
    for (size_t i = 0; ok && i < LANGUAGE_COUNT; i++)
        ok = language_add(&languages[i], list);
    return ok || error_memory(error);
}

static bool rules_add(const struct queue *queue, cJSON *view, struct error *error)
{
    return (cJSON_AddBoolToObject(view, "open", queue->per_hour > 0) &&
            cJSON_AddBoolToObject(view, "paused", queue->paused) &&
            cJSON_AddBoolToObject(view, "hands_in", queue->hands_in)) ||
           error_memory(error);
}

static bool time_add(cJSON *view, const char *key, struct timestamp time, struct error *error)
{
    return (time.text[0] ? cJSON_AddStringToObject(view, key, time.text)
                         : cJSON_AddNullToObject(view, key)) ||
           error_memory(error);
}

bool view_jobs(const struct queue *queue, const struct link_holder *holder, cJSON **view,
               struct error *error)
{
    g_autoptr(cJSON) all = cJSON_CreateObject();
    bool ok = rules_add(queue, all, error) && allowance_add(queue, holder, all, error) &&
              time_add(all, "due", holder->due, error) &&
              time_add(all, "cutoff", holder->cutoff, error) && languages_add(all, error) &&
              rows_put(all, "jobs",
                       sql_rows(queue->database, JOB_COLUMNS JOB_TABLES " ORDER BY number",
                                SQL_VALUES(SQL_INTEGER(holder->key),
                                           SQL_NUMBER(queue_alive_after(queue))),
                                error),
                       error);
    *view = ok ? g_steal_pointer(&all) : NULL;
    return ok;
}

bool view_queue(const struct queue *queue, cJSON *view, struct error *error)
{
    static const char *const lists[][2] = {
        {"workers", "SELECT worker, token, device, slots, seen > ?2 'alive?',"
                    " strftime('%Y-%m-%dT%H:%M:%SZ', seen, 'unixepoch') seen"
                    " FROM workers WHERE board = ?1 ORDER BY seen <= ?2, worker"},
        {"jobs", "SELECT job, id, state, submitted, tries, problem,"
                 " iif(state = 'running', worker, NULL) worker"
                 " FROM jobs JOIN students ON key = student"
                 " WHERE jobs.board = ?1 AND state IN ('running', 'waiting', 'set-aside')"
                 " ORDER BY state = 'set-aside', state = 'waiting', last_served, waiting_since"},
        {"counts", "SELECT state, count(*) count FROM jobs WHERE board = ?1 GROUP BY state"},
    };
    const struct sql_value *values =
        SQL_VALUES(SQL_TEXT(queue->board), SQL_NUMBER(queue_alive_after(queue)));
    bool ok = rules_add(queue, view, error);
    for (size_t i = 0; ok && i < COUNT_OF(lists); i++)
        ok = rows_put(view, lists[i][0], sql_rows(queue->database, lists[i][1], values, error),
                      error);
    return ok;
}
