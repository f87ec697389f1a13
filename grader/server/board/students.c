#include "grader/server/board/students.h"

#include <string.h>

struct student_marks student_marks_of(struct database *database, const char *board, const char *id)
{
    g_autofree char *folded = g_utf8_casefold(id, -1);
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

struct secret student_site_mark(struct database *database, const char *board,
                                const struct upload_student *student)
{
    return *student->site_id ? student_marks_of(database, board, student->site_id).folded
                             : (struct secret){""};
}

/* What staff have done for a student under an earlier id. */
struct student_wishes {
    bool hidden, forgotten;
};

/* That id was either the site's own, or another that went with the site's. */
static bool wishes_find(struct database *database, const char *board, const char *site_id,
                        GHashTable *other_ids, struct student_wishes *wishes, struct error *error)
{
    struct student_marks marks = student_marks_of(database, board, site_id);
    bool is_anothers = g_hash_table_contains(other_ids, site_id);
    g_autoptr(cJSON) rows = sql_rows(
        database,
        "SELECT id, 0 gone FROM students WHERE board = ?1 AND hidden"
        "  AND (folded_id = fold(?4) OR site_mark = ?3)"
        " UNION ALL SELECT '', 1 FROM forgotten WHERE board = ?1 AND site_mark = ?3"
        " UNION ALL SELECT '', 1 FROM " FORGOTTEN_SQL("?2", "?3") " AND NOT ?5",
        SQL_VALUES(SQL_TEXT(board), SQL_TEXT(marks.exact.text), SQL_TEXT(marks.folded.text),
                   SQL_TEXT(site_id), SQL_INTEGER(is_anothers)),
        error);
    for (const cJSON *row = rows ? rows->child : NULL; row; row = row->next) {
        wishes->forgotten |= row_flag(row, "gone");
        wishes->hidden |= !g_hash_table_contains(other_ids, json_member_text(row, "id"));
    }
    return rows != NULL;
}

bool student_enrol(struct database *database, const char *board,
                   const struct upload_student *student, GHashTable *other_ids, int64_t *key,
                   struct error *error)
{
    struct student_marks marks = student_marks_of(database, board, student->id);
    struct secret site_mark = student_site_mark(database, board, student);
    *key = 0;
    if (!sql_run(database,
                 "UPDATE forgotten SET folded_mark = ?3,"
                 " site_mark = coalesce(nullif(?4, ''), site_mark)"
                 " WHERE rowid IN (SELECT rowid FROM " FORGOTTEN_SQL("?2", "?3") ")",
                 SQL_VALUES(SQL_TEXT(board), SQL_TEXT(marks.exact.text),
                            SQL_TEXT(marks.folded.text), SQL_TEXT(site_mark.text)),
                 error))
        return false;
    struct student_wishes wishes = {.forgotten = sql_changes(database) > 0};
    if (*student->site_id &&
        !wishes_find(database, board, student->site_id, other_ids, &wishes, error))
        return false;
    for (int choice = 0; !wishes.forgotten && !*key; choice++) {
        struct short_text pseudonym = secret_pseudonym(&marks.exact, choice);
        struct secret link = secret_random();
        g_autoptr(cJSON) row = NULL;
        if (!sql_row(database,
                     "INSERT INTO students (board, id, folded_id, pseudonym, link, hidden)"
                     " VALUES (?1, ?2, fold(?2), ?3, ?4, ?5)"
                     " ON CONFLICT (board, pseudonym) DO NOTHING RETURNING key",
                     SQL_VALUES(SQL_TEXT(board), SQL_TEXT(student->id), SQL_TEXT(pseudonym.text),
                                SQL_TEXT(link.text), SQL_INTEGER(wishes.hidden)),
                     &row, error))
            return false;
        *key = row_key(row, "key");
    }
    return true;
}
