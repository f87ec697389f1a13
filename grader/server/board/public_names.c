#include "grader/server/board/public_names.h"

#include "harness/model/assignment.h"

#include <string.h>

/* An entry goes by its first student. Teams of different run folders are different teams. */
static const char students_sql[] =
    "SELECT key, id, pseudonym, team, name, dropped, first_value(key) OVER entry first,"
    "  max(nickname) OVER entry nickname,"
    "  (SELECT names FROM boards WHERE name = ?1) policy FROM students WHERE board = ?1"
    " WINDOW entry AS (PARTITION BY iif(team = '' OR dropped, key, run || '/' || team) ORDER BY key"
    "  ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING)"
    " ORDER BY first, key";

/* Nobody may pose as somebody else: a name that is `taken` gives way to the id or the pseudonym. */
static const char *entry_name(const cJSON *first, GHashTable *taken)
{
    const char *policy = json_member_text(first, "policy");
    bool by_id = strcmp(policy, board_names_names[NAMES_ID]) == 0;
    bool by_nickname = strcmp(policy, board_names_names[NAMES_NICKNAME]) == 0;
    const char *wanted = json_member_text(first, by_id ? "team" : "nickname");
    if ((by_id || by_nickname) && *wanted && g_hash_table_add(taken, g_utf8_casefold(wanted, -1)))
        return wanted;
    return json_member_text(first, by_id ? "id" : "pseudonym");
}

bool public_names_assign(struct database *database, const char *board, struct error *error)
{
    g_autoptr(cJSON) rows = sql_rows(database, students_sql, SQL_VALUES(SQL_TEXT(board)), error);
    if (!rows)
        return false;
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (const cJSON *row = rows->child; row; row = row->next) {
        g_hash_table_add(taken, g_utf8_casefold(json_member_text(row, "id"), -1));
        g_hash_table_add(taken, g_utf8_casefold(json_member_text(row, "pseudonym"), -1));
    }
    const char *name = "";
    for (const cJSON *row = rows->child; row; row = row->next) {
        if (row_flag(row, "dropped"))
            continue;
        if (row_key(row, "key") == row_key(row, "first"))
            name = entry_name(row, taken);
        if (strcmp(name, json_member_text(row, "name")) != 0 &&
            !sql_run(database, "UPDATE students SET name = ?2 WHERE key = ?1",
                     SQL_VALUES(SQL_INTEGER(row_key(row, "key")), SQL_TEXT(name)), error))
            return false;
    }
    return true;
}
