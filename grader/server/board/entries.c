#include "grader/server/board/entries.h"

#include <math.h>
#include <string.h>

static const char live_sql[] =
    "SELECT key student, name, off_board, hidden, excused, a.gflops, gflops_low, gflops_high, cases"
    " FROM students LEFT JOIN attempts a ON student = key AND number = shown"
    " WHERE board = ?1 AND NOT dropped ORDER BY key";

/* A freeze keeps nobody in public whom staff or the roster have since taken off. */
static const char frozen_sql[] =
    "SELECT f.name, f.off_board OR s.off_board off_board, hidden, f.excused,"
    "  f.gflops, gflops_low, gflops_high, cases"
    " FROM frozen_entries f JOIN students s ON key = student WHERE board = ?1 ORDER BY key";

static bool head_read(const cJSON *board, const char *column, struct board_head *head,
                      struct error *error)
{
    g_autoptr(cJSON) json = row_json(board, column, error);
    return json && board_head_from_json(json, head, error);
}

static bool head_lists_case(const struct board_head *head, const char *name)
{
    for (size_t i = 0; i < head->case_count; i++)
        if (strcmp(head->cases[i].name, name) == 0)
            return true;
    return false;
}

/* Turns the live head into the frozen one. A case that the course has hidden since stays out. */
static bool head_turn_back(const cJSON *board, struct board_head *head, struct error *error)
{
    struct board_head live = *head;
    if (!head_read(board, "frozen_head", head, error))
        return false;
    size_t kept = 0;
    for (size_t i = 0; i < head->case_count; i++)
        if (head_lists_case(&live, head->cases[i].name))
            head->cases[kept++] = head->cases[i];
    head->case_count = kept;
    return true;
}

static bool rows_load(struct database *database, const char *board, struct entries *entries,
                      struct error *error)
{
    const struct sql_value *values = SQL_VALUES(SQL_TEXT(board));
    g_autoptr(cJSON) row = NULL;
    *entries = (struct entries){0};
    if (!sql_row(database, "SELECT head, frozen, frozen_head FROM boards WHERE name = ?1", values,
                 &row, error))
        return false;
    if (!row)
        return true;
    text_copy(entries->frozen.text, sizeof entries->frozen.text, json_member_text(row, "frozen"));
    if (!head_read(row, "head", &entries->head, error))
        return false;
    if (!entries->frozen.text[0])
        entries->rows = sql_rows(database, live_sql, values, error);
    else if (head_turn_back(row, &entries->head, error))
        entries->rows = sql_rows(database, frozen_sql, values, error);
    return entries->rows != NULL;
}

/* Teammates have one name. A team is off the board if any of them is, and is otherwise shown by
 * its first student who is not excused. */
static GHashTable *rows_by_name(const cJSON *rows)
{
    GHashTable *by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (cJSON *row = rows->child; row; row = row->next) {
        const char *name = json_member_text(row, "name");
        if (!row_flag(row, "excused") && !g_hash_table_contains(by_name, name))
            g_hash_table_insert(by_name, (void *)name, row);
    }
    for (const cJSON *row = rows->child; row; row = row->next)
        if (row_flag(row, "off_board") || row_flag(row, "hidden"))
            g_hash_table_remove(by_name, json_member_text(row, "name"));
    return by_name;
}

bool entries_load(struct database *database, const char *board, struct entries *entries,
                  struct error *error)
{
    if (!rows_load(database, board, entries, error))
        return false;
    if (!entries->rows)
        return true;
    g_autoptr(GHashTable) by_name = rows_by_name(entries->rows);
    entries->entries = g_new(struct contender, g_hash_table_size(by_name) + 1);
    for (cJSON *row = entries->rows->child; row; row = row->next) {
        const char *name = json_member_text(row, "name");
        if (g_hash_table_lookup(by_name, name) != row)
            continue;
        struct speed speed = {row_number(row, "gflops"), row_number(row, "gflops_low"),
                              row_number(row, "gflops_high")};
        entries->entries[entries->count++] = (struct contender){name, speed, .record = row};
        if (!isnan(speed.gflops))
            entries->ranked++;
    }
    rank_contenders(entries->entries, entries->count);
    return true;
}

void entries_free(struct entries *entries)
{
    cJSON_Delete(entries->rows);
    g_free(entries->entries);
}

static bool row_freeze(struct database *database, const cJSON *row, struct error *error)
{
    return sql_run(
        database, "INSERT INTO frozen_entries VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)",
        SQL_VALUES(SQL_INTEGER(row_key(row, "student")), SQL_TEXT(json_member_text(row, "name")),
                   SQL_INTEGER(row_flag(row, "off_board")), SQL_INTEGER(row_flag(row, "excused")),
                   SQL_NUMBER(row_number(row, "gflops")), SQL_NUMBER(row_number(row, "gflops_low")),
                   SQL_NUMBER(row_number(row, "gflops_high")),
                   SQL_TEXT(json_member_text(row, "cases"))),
        error);
}

bool entries_freeze(struct database *database, const char *board, struct error *error)
{
    struct entries entries;
    struct timestamp now = timestamp_now();
    bool ok = rows_load(database, board, &entries, error);
    if (ok && entries.rows && !entries.frozen.text[0]) {
        for (const cJSON *row = entries.rows->child; ok && row; row = row->next)
            ok = row_freeze(database, row, error);
        ok = ok &&
             sql_run(database, "UPDATE boards SET frozen = ?2, frozen_head = head WHERE name = ?1",
                     SQL_VALUES(SQL_TEXT(board), SQL_TEXT(now.text)), error);
    }
    entries_free(&entries);
    return ok;
}
