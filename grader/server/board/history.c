#include "grader/server/board/history.h"

#include <math.h>
#include <string.h>

/* The values are the columns of `attempts`, in order. */
#define ATTEMPT_ROW "?3, ?4, ?5, nullif(?6, ''), ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15"
#define ATTEMPT_RESULT \
    "verdict = ?7, score = ?8, gflops = ?9, gflops_low = ?10, gflops_high = ?11, cases = ?12"
#define SAME_KERNEL "student = ?1 AND setup = ?3 AND source = ?4"
#define NEXT_NUMBER "(SELECT coalesce(max(number), 0) + 1 FROM attempts WHERE student = ?1)"

static const char *const replacing_sql[] = {
    "INSERT INTO attempts VALUES (?1, ?2, " ATTEMPT_ROW ") ON CONFLICT DO UPDATE"
    " SET uploaded = iif(source = ?4, uploaded, ?5), setup = ?3, source = ?4,"
    "  submitted = excluded.submitted, holds = ?13, chosen = ?14, practice = ?15, " ATTEMPT_RESULT,
    NULL,
};

static const char *const replaced_sql[] = {
    "DELETE FROM attempts WHERE student = ?1 AND number > ?2",
    "UPDATE students SET last_is_graded = 0 WHERE key = ?1",
    NULL,
};

/* A kernel that the server knows is a regrade. If others have come since, it also moves last. */
static const char *const adding_sql[] = {
    "UPDATE students SET last_is_graded = 1 WHERE key = ?1",
    "UPDATE attempts SET chosen = 0 WHERE student = ?1",
    "UPDATE attempts SET " ATTEMPT_RESULT ","
    "  submitted = coalesce(min(submitted, nullif(?6, '')), submitted, nullif(?6, ''))"
    " WHERE " SAME_KERNEL,
    "UPDATE attempts SET number = " NEXT_NUMBER ", uploaded = ?5"
    " WHERE student = ?1 AND number = (SELECT max(number) FROM attempts WHERE " SAME_KERNEL ")"
    "  AND number < (SELECT max(number) FROM attempts WHERE student = ?1 AND setup = ?3)",
    "INSERT INTO attempts SELECT ?1, " NEXT_NUMBER ", " ATTEMPT_ROW
    " WHERE NOT EXISTS (SELECT 1 FROM attempts WHERE " SAME_KERNEL ")",
    NULL,
};

static bool attempt_store(struct database *database, const struct history_change *change,
                          const struct upload_attempt *attempt, size_t number, struct error *error)
{
    g_autofree char *cases = attempt->cases ? cJSON_PrintUnformatted(attempt->cases) : NULL;
    const struct sql_value *values =
        SQL_VALUES(SQL_INTEGER(change->key), SQL_INTEGER((int64_t)number), SQL_TEXT(change->setup),
                   SQL_TEXT(attempt->source), SQL_TEXT(change->now.text),
                   SQL_TEXT(attempt->submitted.text), SQL_TEXT(verdict_names[attempt->verdict]),
                   SQL_NUMBER(attempt->score), SQL_NUMBER(attempt->speed.gflops),
                   SQL_NUMBER(attempt->speed.low), SQL_NUMBER(attempt->speed.high),
                   SQL_TEXT(cases ? cases : "{}"), SQL_TEXT(holding_names[attempt->holds]),
                   SQL_INTEGER(attempt->chosen), SQL_INTEGER(attempt->practice));
    return (!attempt->cases || cases || error_memory(error)) &&
           sql_run_each(database, change->student->history ? replacing_sql : adding_sql, values,
                        error);
}

bool history_store(struct database *database, const struct history_change *change,
                   struct error *error)
{
    const struct upload_student *student = change->student;
    if (!student->history)
        return attempt_store(database, change, &student->graded, 0, error);
    for (size_t i = 0; i < student->history_count; i++)
        if (!attempt_store(database, change, &student->history[i], i + 1, error))
            return false;
    return sql_run_each(
        database, replaced_sql,
        SQL_VALUES(SQL_INTEGER(change->key), SQL_INTEGER((int64_t)student->history_count)), error);
}

static int64_t row_time(const cJSON *row, const char *column)
{
    return isnan(row_number(row, column)) ? TIME_NONE : row_key(row, column);
}

static struct attempt_facts row_facts(const cJSON *row)
{
    struct attempt_facts facts = {.time = row_time(row, "time"),
                                  .staff_chose = row_flag(row, "chosen"),
                                  .merit = row_number(row, "gflops")};
    for (int i = 0; holding_names[i]; i++)
        if (strcmp(holding_names[i], json_member_text(row, "holds")) == 0)
            facts.holds = (enum attempt_content)i;
    return facts;
}

/* `*rows` starts with one student's attempts, and is moved past them. Returns the number of the one
 * that counts, or 0. */
static int64_t rows_choose(const cJSON **rows)
{
    const cJSON *first = *rows;
    g_autoptr(GArray) facts = g_array_new(FALSE, FALSE, sizeof(struct attempt_facts));
    for (; row_key(*rows, "key") == row_key(first, "key"); *rows = (*rows)->next)
        g_array_append_vals(facts, (struct attempt_facts[]){row_facts(*rows)}, 1);
    struct attempt_facts *attempts = (struct attempt_facts *)(void *)facts->data;
    enum board_keep keep = row_flag(first, "keeps_best") ? KEEP_BEST : KEEP_LATEST;
    /* With no history to go by, the run folder's own choice of the latest attempt stands. */
    attempts[facts->len - 1].staff_chose |=
        keep == KEEP_LATEST && row_flag(first, "last_is_graded");
    size_t chosen = attempt_choose(attempts, facts->len, keep, row_time(first, "closing"));
    if (chosen == facts->len)
        return 0;
    for (; chosen > 0; chosen--)
        first = first->next;
    return row_key(first, "number");
}

bool histories_choose(struct database *database, const char *board, struct error *error)
{
    g_autoptr(cJSON) rows = sql_rows(
        database,
        "SELECT key, number, last_is_graded, holds, chosen, a.gflops,"
        "  0 + strftime('%s', submitted) time, 0 + strftime('%s', cutoff) closing,"
        "  (SELECT json_extract(head, '$.keep') = ?2 FROM boards WHERE name = ?1) keeps_best"
        " FROM students LEFT JOIN attempts a"
        "  ON student = key AND setup = (SELECT setup FROM boards WHERE name = ?1)"
        " WHERE board = ?1 AND shown IS NULL ORDER BY key, number",
        SQL_VALUES(SQL_TEXT(board), SQL_TEXT(board_keep_names[KEEP_BEST])), error);
    bool ok = rows != NULL;
    for (const cJSON *row = ok ? rows->child : NULL; ok && row;) {
        int64_t key = row_key(row, "key");
        int64_t number = rows_choose(&row);
        ok = sql_run(database, "UPDATE students SET shown = ?2 WHERE key = ?1",
                     SQL_VALUES(SQL_INTEGER(key), SQL_INTEGER(number)), error);
    }
    return ok;
}
