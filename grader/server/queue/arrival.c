#include "grader/server/queue/arrival.h"

#include "harness/model/language.h"

#include <string.h>

/* Finds the student's last job, if it has this source and nothing has come since. After a
 * teammate's job, or another file handed in at the course site, the same file is a new attempt. */
static bool latest_find(const struct queue *queue, const struct link_holder *holder,
                        const char *source, cJSON **row, struct error *error)
{
    return sql_row(queue->database,
                   "SELECT job, state = 'done' AND NOT EXISTS (SELECT 1 FROM answers"
                   "   WHERE student = ?1 AND source = ?2 AND edition = ?4) outdated"
                   " FROM jobs WHERE student = ?1 AND source = ?2 AND hands_in >= ?3 AND number = ("
                   "  SELECT max(number) FROM jobs WHERE student IN ("
                   "   SELECT mate.key FROM students me JOIN students mate USING (board, team)"
                   "   WHERE me.key = ?1 AND team <> '' UNION SELECT ?1))"
                   " AND NOT EXISTS (SELECT 1 FROM attempts WHERE student = ?1"
                   "  AND submitted > jobs.submitted AND source NOT IN (?2, ''))",
                   SQL_VALUES(SQL_INTEGER(holder->key), SQL_TEXT(source),
                              SQL_INTEGER(queue->hands_in), SQL_TEXT(queue->edition)),
                   row, error);
}

#define LAST_SERVED_SQL "(SELECT coalesce(max(served), 0) FROM jobs WHERE student = ?1)"
#define REPLACE_SQL "UPDATE jobs SET state = 'replaced' WHERE student = ?1 AND state = 'waiting'"

/* The assignment has changed since its answer was given. */
static bool job_reopen(const struct queue *queue, const struct link_holder *holder, const char *job,
                       struct error *error)
{
    static const char *const statements[] = {
        REPLACE_SQL,
        "UPDATE jobs SET state = 'waiting', tries = 0, last_served = " LAST_SERVED_SQL
        " WHERE job = ?2",
        NULL};
    return sql_run_each(queue->database, statements,
                        SQL_VALUES(SQL_INTEGER(holder->key), SQL_TEXT(job)), error);
}

/* Fills the refusal if the student may send nothing at all. */
static bool queue_is_shut(const struct queue *queue, const struct link_holder *holder,
                          struct arrival *arrival)
{
    struct timestamp now = timestamp_of((int64_t)queue->now);
    if (queue->per_hour == 0)
        text_copy(arrival->refusal, sizeof arrival->refusal,
                  "this assignment has no queue open; ask the course's staff how to hand in");
    else if (holder->cutoff.text[0] && strcmp(now.text, holder->cutoff.text) > 0)
        text_format(arrival->refusal, sizeof arrival->refusal,
                    "your cut-off passed at %s, so this was not taken; submit it again if the "
                    "course's staff give you an extension",
                    holder->cutoff.text);
    return arrival->refusal[0];
}

static void allowance_refuse(const struct queue *queue, enum usage_kind kind,
                             const struct usage *usage, struct arrival *arrival)
{
    int minutes = (usage->wait_seconds + 59) / 60;
    arrival->retry_seconds = usage->wait_seconds;
    text_format(arrival->refusal, sizeof arrival->refusal,
                "you have sent %d %s%s in the last hour, which is your allowance, so this was not "
                "taken; try again in %d minute%s, at %s",
                usage->count, kind == USAGE_REPEATS ? "earlier file" : "new submission",
                usage->count == 1 ? "" : "s", minutes, minutes == 1 ? "" : "s",
                timestamp_of((int64_t)queue->now + usage->wait_seconds).text);
}

struct new_job {
    const struct link_holder *holder;
    const struct submission *submission;
    const char *source;
    bool repeated, answered;
};

/* A job that replaces a waiting one takes its place in the queue. */
static bool job_insert(const struct queue *queue, const struct new_job *next, struct job_key *key,
                       struct error *error)
{
    static const char *const statements[] = {
        "INSERT OR IGNORE INTO sources VALUES (?1, ?2, ?3)",
        "INSERT INTO jobs (student, source, job, board, name, sha256, submitted, hands_in,"
        "  repeated, inbox, state, last_served, waiting_since)"
        " SELECT ?1, ?2, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?9 OR ?11, iif(?11, 'done', 'waiting'),"
        "  coalesce(min(last_served), " LAST_SERVED_SQL "),"
        "  coalesce(min(waiting_since), (SELECT coalesce(max(number), 0) + 1 FROM jobs))"
        " FROM jobs WHERE student = ?1 AND state = 'waiting'",
        REPLACE_SQL " AND job <> ?4", NULL};
    g_autoptr(cJSON) list = submission_to_list(next->submission);
    char *files = list ? cJSON_PrintUnformatted(list) : NULL;
    if (!files)
        return error_memory(error);
    g_autofree char *sha256 = submission_sha256(next->submission);
    struct timestamp now = timestamp_of((int64_t)queue->now);
    text_copy(key->text, sizeof key->text, secret_random().text);
    bool ok = sql_run_each(queue->database, statements,
                           SQL_VALUES(SQL_INTEGER(next->holder->key), SQL_TEXT(next->source),
                                      SQL_TEXT(files), SQL_TEXT(key->text), SQL_TEXT(queue->board),
                                      SQL_TEXT(next->submission->label), SQL_TEXT(sha256),
                                      SQL_TEXT(now.text), SQL_INTEGER(queue->hands_in),
                                      SQL_INTEGER(next->repeated), SQL_INTEGER(next->answered)),
                           error);
    cJSON_free(files);
    return ok;
}

static bool job_admit(const struct queue *queue, struct new_job *next, struct arrival *arrival,
                      struct error *error)
{
    /* It could only fail, and if it were handed in it would take the place of a real attempt. */
    if (queue->kernels[0] && !strstr(queue->kernels, next->submission->kernel)) {
        text_format(arrival->refusal, sizeof arrival->refusal,
                    "by its name this file is %s, which this assignment does not take; send a "
                    "file named like %s",
                    language_of_file(next->submission->kernel)->title, queue->kernels);
        return true;
    }
    g_autoptr(cJSON) known = NULL;
    if (!sql_row(queue->database,
                 "SELECT edition = ?3 answered FROM sources LEFT JOIN answers"
                 " USING (student, source) WHERE student = ?1 AND source = ?2",
                 SQL_VALUES(SQL_INTEGER(next->holder->key), SQL_TEXT(next->source),
                            SQL_TEXT(queue->edition)),
                 &known, error))
        return false;
    next->repeated = known != NULL;
    next->answered = row_flag(known, "answered");
    enum usage_kind kind = next->repeated ? USAGE_REPEATS : USAGE_NEW_FILES;
    struct usage usage;
    if (!holder_usage(queue, next->holder, kind, &usage, error))
        return false;
    if (usage.wait_seconds > 0) {
        allowance_refuse(queue, kind, &usage, arrival);
        return true;
    }
    arrival->charged = !next->repeated;
    return job_insert(queue, next, &arrival->job, error);
}

bool arrival_take(const struct queue *queue, const struct link_holder *holder,
                  const struct submission *submission, struct arrival *arrival, struct error *error)
{
    *arrival = (struct arrival){0};
    struct hash source = stored_files_hash(submission->files);
    g_autoptr(cJSON) latest = NULL;
    if (!latest_find(queue, holder, source.text, &latest, error))
        return false;
    bool shut = queue_is_shut(queue, holder, arrival);
    if (!latest)
        return shut ||
               job_admit(queue, &(struct new_job){holder, submission, .source = source.text},
                         arrival, error);
    text_copy(arrival->job.text, sizeof arrival->job.text, json_member_text(latest, "job"));
    return shut || !row_flag(latest, "outdated") ||
           job_reopen(queue, holder, arrival->job.text, error);
}
