#include "grader/server/board/actions.h"

#include "grader/api/timestamp.h"
#include "grader/server/board/views.h"

#include <string.h>

/* In each statement ?1 is the board, ?2 the student's id, ?3 their keyed mark, ?4 the time and
 * ?5 a new secret. */
#define THE_STUDENT " WHERE board = ?1 AND id = ?2"
#define A_BOARD "SELECT 1 FROM boards WHERE name = ?1"
#define A_STUDENT "SELECT 1 FROM students" THE_STUDENT
#define A_STUDENT_PAST_OR_PRESENT \
    A_STUDENT " UNION SELECT 1 FROM forgotten WHERE board = ?1 AND mark = ?3"

static const struct action actions[] = {
    {"freeze", .target = A_BOARD,
     .steps = {"INSERT INTO frozen_times SELECT * FROM (" LIVE_TIMES_SQL ")"
               " WHERE (SELECT frozen FROM boards WHERE name = ?1) IS NULL",
               "UPDATE boards SET frozen = ?4, frozen_head = head"
               " WHERE name = ?1 AND frozen IS NULL"}},
    {"unfreeze", .target = A_BOARD,
     .steps = {"DELETE FROM frozen_times"
               " WHERE student IN (SELECT key FROM students WHERE board = ?1)",
               "UPDATE boards SET frozen = NULL, frozen_head = NULL WHERE name = ?1"}},
    {"delete", .erases = true, .target = A_BOARD, .steps = {"DELETE FROM boards WHERE name = ?1"}},
    {"hide", .takes_student = true, .target = A_STUDENT,
     .steps = {"UPDATE students SET hidden = 1" THE_STUDENT}},
    {"unhide", .takes_student = true, .target = A_STUDENT,
     .steps = {"UPDATE students SET hidden = 0" THE_STUDENT}},
    {"forget", .takes_student = true, .erases = true, .target = A_STUDENT_PAST_OR_PRESENT,
     .steps = {"DELETE FROM students" THE_STUDENT,
               "INSERT OR IGNORE INTO forgotten VALUES (?1, ?3)"}},
    {"readmit", .takes_student = true, .target = A_STUDENT_PAST_OR_PRESENT,
     .steps = {"DELETE FROM forgotten WHERE board = ?1 AND mark = ?3"}},
    {"revoke-link", .takes_student = true, .target = A_STUDENT,
     .steps = {"UPDATE students SET link = ?5" THE_STUDENT}},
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

bool action_apply(struct database *database, const struct action_order *order, bool *found,
                  struct error *error)
{
    const struct action *action = order->action;
    struct secret mark = secret_of_student(database_key(database), order->board, order->id);
    struct timestamp now = timestamp_now();
    struct secret link = secret_random();
    const struct sql_value *values =
        SQL_VALUES(SQL_TEXT(order->board), SQL_TEXT(order->id), SQL_TEXT(mark.text),
                   SQL_TEXT(now.text), SQL_TEXT(link.text));
    g_autoptr(cJSON) target = NULL;
    bool ok =
        sql_begin(database, error) && sql_row(database, action->target, values, &target, error);
    *found = target != NULL;
    for (const char *const *step = action->steps; ok && *found && *step; step++)
        ok = sql_run(database, *step, values, error);
    return sql_finish(database, ok, error) &&
           (!*found || !action->erases || traces_erase(database, error));
}
