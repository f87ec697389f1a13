#include "grader/server/queue/queue.h"

#define HOUR_SECONDS 3600
/* A file that was sent before costs no measurement, but its jobs must not fill the database. */
#define REPEATS_PER_HOUR 100

double queue_clock(void)
{
    return (double)g_get_real_time() / G_USEC_PER_SEC;
}

bool queue_load(struct queue *queue, struct error *error)
{
    g_autoptr(cJSON) row = NULL;
    if (!sql_row(queue->database,
                 "SELECT json_extract(head, '$.submit.per_hour') per_hour,"
                 " json_extract(head, '$.submit.hands_in') hands_in,"
                 " json_extract(head, '$.submit.edition') edition,"
                 " json_extract(head, '$.submit.kernels') kernels,"
                 " name IN paused_queues paused FROM boards WHERE name = ?1",
                 SQL_VALUES(SQL_TEXT(queue->board)), &row, error))
        return false;
    queue->exists = row != NULL;
    queue->per_hour = (int)row_key(row, "per_hour");
    queue->hands_in = row_flag(row, "hands_in");
    queue->paused = row_flag(row, "paused");
    text_copy(queue->edition, sizeof queue->edition, json_member_text(row, "edition"));
    text_copy(queue->kernels, sizeof queue->kernels, json_member_text(row, "kernels"));
    return true;
}

double queue_alive_after(const struct queue *queue)
{
    return queue->now - queue->lease.seconds;
}

bool holder_find(struct database *database, const char *board, const char *link,
                 struct link_holder *holder, struct error *error)
{
    g_autoptr(cJSON) row = NULL;
    bool ok = sql_row(database,
                      "SELECT key, due, cutoff FROM students"
                      " WHERE board = ?1 AND link = ?2 AND NOT dropped",
                      SQL_VALUES(SQL_TEXT(board), SQL_TEXT(link)), &row, error);
    *holder = (struct link_holder){.key = row_key(row, "key")};
    text_copy(holder->due.text, sizeof holder->due.text, json_member_text(row, "due"));
    text_copy(holder->cutoff.text, sizeof holder->cutoff.text, json_member_text(row, "cutoff"));
    return ok;
}

bool holder_usage(const struct queue *queue, const struct link_holder *holder, enum usage_kind kind,
                  struct usage *usage, struct error *error)
{
    int64_t hour_ago = (int64_t)queue->now - HOUR_SECONDS;
    struct timestamp since = timestamp_of(hour_ago);
    int most = kind == USAGE_REPEATS ? MAX(REPEATS_PER_HOUR, queue->per_hour) : queue->per_hour;
    g_autoptr(cJSON) rows =
        sql_rows(queue->database,
                 "SELECT strftime('%s', submitted) - ?4 remaining FROM jobs"
                 " WHERE student = ?1 AND submitted > ?2 AND repeated = ?3"
                 " ORDER BY submitted DESC",
                 SQL_VALUES(SQL_INTEGER(holder->key), SQL_TEXT(since.text),
                            SQL_INTEGER(kind == USAGE_REPEATS), SQL_INTEGER(hour_ago)),
                 error);
    const cJSON *blocking = cJSON_GetArrayItem(rows, most - 1);
    *usage = (struct usage){cJSON_GetArraySize(rows), (int)row_key(blocking, "remaining")};
    return rows != NULL;
}
