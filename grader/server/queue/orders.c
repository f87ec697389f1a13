#include "grader/server/queue/orders.h"

bool queue_pause(const struct queue *queue, bool paused, struct error *error)
{
    return sql_run(queue->database,
                   paused ? "INSERT OR IGNORE INTO paused_queues VALUES (?1)"
                          : "DELETE FROM paused_queues WHERE board = ?1",
                   SQL_VALUES(SQL_TEXT(queue->board)), error);
}

static cJSON *job_require(const struct queue *queue, struct job_key job, struct error *error)
{
    cJSON *row = NULL;
    if (sql_row(
            queue->database,
            "SELECT state, state IN ('done', 'replaced') finished, state IN ('waiting', 'running')"
            " active, EXISTS (SELECT 1 FROM jobs other"
            "  WHERE other.student = jobs.student AND other.state = 'waiting') another"
            " FROM jobs WHERE board = ?1 AND job = ?2",
            SQL_VALUES(SQL_TEXT(queue->board), SQL_TEXT(job.text)), &row, error) &&
        !row)
        error_set(error, ERROR_INPUT, "this queue has no job %s", job.text);
    return row;
}

bool job_retry(const struct queue *queue, struct job_key job, struct error *error)
{
    g_autoptr(cJSON) row = job_require(queue, job, error);
    if (!row || row_flag(row, "active"))
        return row != NULL;
    if (row_flag(row, "another"))
        return error_input(error, "that student has another job waiting; retry this one after it");
    return sql_run(queue->database, "UPDATE jobs SET state = 'waiting', tries = 0 WHERE job = ?1",
                   SQL_VALUES(SQL_TEXT(job.text)), error);
}

bool job_drop(const struct queue *queue, struct job_key job, struct error *error)
{
    g_autoptr(cJSON) row = job_require(queue, job, error);
    if (row && row_flag(row, "finished"))
        return error_input(error, "that job is %s, so it has left the queue already",
                           json_member_text(row, "state"));
    return row && sql_run(queue->database, "UPDATE jobs SET state = 'dropped' WHERE job = ?1",
                          SQL_VALUES(SQL_TEXT(job.text)), error);
}
