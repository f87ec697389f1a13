#include "grader/server/board/actions.h"

#include "grader/server/board/entries.h"
#include "grader/server/board/students.h"

#include <string.h>

/* In each statement ?1 is the board, ?2 the student's row, ?3 and ?4 their marks, and ?5 a new
 * secret. */
#define A_BOARD "SELECT 1 FROM boards WHERE name = ?1"
#define A_STUDENT "SELECT 1 FROM students WHERE key = ?2"
#define A_STUDENT_PAST_OR_PRESENT A_STUDENT " UNION SELECT 1 FROM " FORGOTTEN_SQL("?3", "?4")

static const struct action actions[] = {
    {"freeze", .target = A_BOARD, .call = entries_freeze},
    {"unfreeze", .target = A_BOARD,
     .steps = {"DELETE FROM frozen_entries"
               " WHERE student IN (SELECT key FROM students WHERE board = ?1)",
               "UPDATE boards SET frozen = NULL, frozen_head = NULL WHERE name = ?1"}},
    {"delete", .erases = true, .target = A_BOARD, .steps = {"DELETE FROM boards WHERE name = ?1"}},
    {"hide", .takes_student = true, .target = A_STUDENT,
     .steps = {"UPDATE students SET hidden = 1 WHERE key = ?2"}},
    {"unhide", .takes_student = true, .target = A_STUDENT,
     .steps = {"UPDATE students SET hidden = 0 WHERE key = ?2"}},
    {"forget", .takes_student = true, .erases = true, .target = A_STUDENT_PAST_OR_PRESENT,
     .steps = {"INSERT INTO forgotten"
               " VALUES (?1, ?3, ?4, (SELECT site_mark FROM students WHERE key = ?2))"
               " ON CONFLICT DO UPDATE"
               " SET folded_mark = ?4, site_mark = coalesce(excluded.site_mark, site_mark)",
               "DELETE FROM students WHERE key = ?2"}},
    {"readmit", .takes_student = true, .target = A_STUDENT_PAST_OR_PRESENT,
     .steps = {"DELETE FROM " FORGOTTEN_SQL("?3", "?4")}},
    {"revoke-link", .takes_student = true, .target = A_STUDENT,
     .steps = {"UPDATE students SET link = ?5 WHERE key = ?2"}},
};

const struct action *action_find(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(actions); i++)
        if (strcmp(actions[i].name, name) == 0)
            return &actions[i];
    return NULL;
}

/* Deleted rows are overwritten, but copies of them linger in the log and in pages' spare room. */
static bool traces_erase(struct database *database, struct error *error)
{
    g_autoptr(cJSON) row = NULL;
    return sql_run(database, "VACUUM", NULL, error) &&
           sql_row(database, "PRAGMA wal_checkpoint(TRUNCATE)", NULL, &row, error) &&
           (row_number(row, "busy") == 0 ||
            error_system(error, "another process is reading the database, so its log stays"));
}

static bool steps_run(struct database *database, const struct action_order *order, bool *found,
                      struct error *error)
{
    const struct action *action = order->action;
    int64_t key = 0;
    if (!student_find(database, order->board, order->id, NULL, &key, error))
        return false;
    struct student_marks marks = student_marks_of(database, order->board, order->id);
    struct secret link = secret_random();
    const struct sql_value *values =
        SQL_VALUES(SQL_TEXT(order->board), SQL_INTEGER(key), SQL_TEXT(marks.exact.text),
                   SQL_TEXT(marks.folded.text), SQL_TEXT(link.text));
    g_autoptr(cJSON) target = NULL;
    if (!sql_row(database, action->target, values, &target, error))
        return false;
    *found = target != NULL;
    return !*found || (sql_run_each(database, action->steps, values, error) &&
                       (!action->call || action->call(database, order->board, error)));
}

bool action_apply(struct database *database, const struct action_order *order, bool *found,
                  struct error *error)
{
    bool ok = sql_begin(database, error) && steps_run(database, order, found, error);
    return sql_finish(database, ok, error) &&
           (!*found || !order->action->erases || traces_erase(database, error));
}
