#include "grader/server/board/students.h"

#include <string.h>

struct student_marks student_marks_of(struct database *database, const char *board, const char *id)
{
    g_autofree char *folded = text_folded(id);
    return (struct student_marks){secret_of_student(database_key(database), board, id),
                                  secret_of_student(database_key(database), board, folded)};
}

bool student_find(struct database *database, const char *board, const char *id,
                  GHashTable *other_ids, int64_t *key, struct error *error)
{
    struct secret mark = secret_of_student(database_key(database), board, id);
    g_autoptr(cJSON) rows = sql_rows(
        database,
        "SELECT key, id FROM students WHERE board = ?1 AND folded_id = fold(?2)"
        " AND (id = ?2 OR NOT EXISTS (SELECT 1 FROM forgotten WHERE board = ?1 AND mark = ?3))"
        " ORDER BY id <> ?2, dropped, key",
        SQL_VALUES(SQL_TEXT(board), SQL_TEXT(id), SQL_TEXT(mark.text)), error);
    *key = 0;
    for (const cJSON *row = rows ? rows->child : NULL; row && !*key; row = row->next) {
        const char *spelling = json_member_text(row, "id");
        if (strcmp(spelling, id) == 0 || !other_ids || !g_hash_table_contains(other_ids, spelling))
            *key = row_key(row, "key");
    }
    return rows != NULL;
}

bool student_wishes_find(struct database *database, const char *board, const char *id,
                         struct student_wishes *wishes, struct error *error)
{
    struct student_marks marks = student_marks_of(database, board, id);
    g_autoptr(cJSON) row = NULL;
    if (!sql_row(database,
                 "SELECT EXISTS (SELECT 1 FROM students WHERE board = ?1 AND folded_id = fold(?4)"
                 " AND hidden) hidden, EXISTS (SELECT 1 FROM " FORGOTTEN_SQL("?2", "?3") ") gone",
                 SQL_VALUES(SQL_TEXT(board), SQL_TEXT(marks.exact.text),
                            SQL_TEXT(marks.folded.text), SQL_TEXT(id)),
                 &row, error))
        return false;
    *wishes = (struct student_wishes){row_flag(row, "hidden"), row_flag(row, "gone")};
    return true;
}

bool student_enrol(struct database *database, const char *board, const char *id, int64_t *key,
                   struct error *error)
{
    struct student_marks marks = student_marks_of(database, board, id);
    *key = 0;
    if (!sql_run(
            database,
            "UPDATE forgotten SET folded_mark = ?3"
            " WHERE rowid IN (SELECT rowid FROM " FORGOTTEN_SQL("?2", "?3") ")",
            SQL_VALUES(SQL_TEXT(board), SQL_TEXT(marks.exact.text), SQL_TEXT(marks.folded.text)),
            error))
        return false;
    bool forgotten = sql_changes(database) > 0;
    for (int choice = 0; !forgotten && !*key; choice++) {
        struct short_text pseudonym = secret_pseudonym(&marks.exact, choice);
        struct secret link = secret_random();
        g_autoptr(cJSON) row = NULL;
        if (!sql_row(database,
                     "INSERT INTO students (board, id, folded_id, pseudonym, link)"
                     " VALUES (?1, ?2, fold(?2), ?3, ?4)"
                     " ON CONFLICT (board, pseudonym) DO NOTHING RETURNING key",
                     SQL_VALUES(SQL_TEXT(board), SQL_TEXT(id), SQL_TEXT(pseudonym.text),
                                SQL_TEXT(link.text)),
                     &row, error))
            return false;
        *key = row_key(row, "key");
    }
    return true;
}
