#include "grader/server/board/views.h"

#include "grader/api/upload_body.h"
#include "grader/score/rank.h"

#include <math.h>
#include <string.h>

#define ENTRIES_SQL(times)                                                       \
    "SELECT s.name, t.* FROM (" times ") t JOIN students s ON s.key = t.student" \
    " WHERE s.board = ?1 AND NOT s.off_board AND NOT s.hidden"

/* Takes `item` whether or not it succeeds. */
static bool object_put(cJSON *object, const char *key, cJSON *item)
{
    if (cJSON_AddItemToObjectCS(object, key, item))
        return true;
    cJSON_Delete(item);
    return false;
}

static bool view_finish(cJSON **view, bool ok)
{
    if (!ok)
        g_clear_pointer(view, cJSON_Delete);
    return ok;
}

/* Five figures say all that a measurement knows, and keep a large board small. */
static cJSON *figure_create(double value)
{
    if (!isfinite(value))
        return cJSON_CreateNull();
    char text[32];
    text_format(text, sizeof text, "%.5g", value);
    return cJSON_CreateRaw(text);
}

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

/* A case that the course has hidden since the freeze leaves the frozen board too. */
static bool head_read_public(const cJSON *board, struct board_head *head, struct error *error)
{
    if (!json_member_text(board, "frozen")[0])
        return head_read(board, "head", head, error);
    struct board_head live;
    if (!head_read(board, "head", &live, error) || !head_read(board, "frozen_head", head, error))
        return false;
    size_t kept = 0;
    for (size_t i = 0; i < head->case_count; i++)
        if (head_lists_case(&live, head->cases[i].name))
            head->cases[kept++] = head->cases[i];
    head->case_count = kept;
    return true;
}

static bool entry_add(cJSON *entries, const struct contender *contender,
                      const struct board_head *head, struct error *error)
{
    g_autoptr(cJSON) speeds = row_json(contender->record, "cases", error);
    if (!speeds)
        return false;
    double gflops = contender->speed.gflops;
    cJSON *entry = cJSON_CreateObject();
    cJSON *cases = NULL;
    bool ok = cJSON_AddItemToArray(entries, entry) &&
              object_put(entry, "rank", figure_create(contender->rank)) &&
              object_put(entry, "name", cJSON_CreateString(contender->name)) &&
              object_put(entry, "gflops", cJSON_CreateNumber(gflops)) &&
              object_put(entry, "baseline_share", figure_create(gflops / head->baseline_gflops)) &&
              (cases = cJSON_AddArrayToObject(entry, "cases"));
    for (size_t i = 0; ok && i < head->case_count; i++)
        ok = cJSON_AddItemToArray(cases, figure_create(row_number(speeds, head->cases[i].name)));
    return ok || error_memory(error);
}

static bool entries_add(cJSON *view, cJSON *rows, const struct board_head *head,
                        struct error *error)
{
    g_autofree struct contender *contenders =
        g_new(struct contender, (size_t)cJSON_GetArraySize(rows) + 1);
    size_t count = 0;
    for (cJSON *row = rows->child; row; row = row->next)
        contenders[count++] = (struct contender){
            .name = json_member_text(row, "name"),
            .speed = {row_number(row, "gflops"), row_number(row, "gflops_low"),
                      row_number(row, "gflops_high")},
            .record = row,
        };
    rank_contenders(contenders, count);
    cJSON *entries = cJSON_AddArrayToObject(view, "entries");
    bool ok = entries || error_memory(error);
    for (size_t i = 0; ok && i < count; i++)
        ok = entry_add(entries, &contenders[i], head, error);
    return ok;
}

static bool board_describe(struct database *database, const cJSON *board, cJSON **view,
                           struct error *error)
{
    const char *name = json_member_text(board, "name");
    const char *frozen = json_member_text(board, "frozen");
    struct board_head head;
    if (!head_read_public(board, &head, error))
        return false;
    *view = fields_write(board_head_fields, &head);
    if (!object_put(*view, "format", cJSON_CreateString("gemmgrade-board/1")) ||
        !object_put(*view, "name", cJSON_CreateString(name)) ||
        !object_put(*view, "frozen", *frozen ? cJSON_CreateString(frozen) : cJSON_CreateNull()))
        return error_memory(error);
    const char *sql =
        *frozen ? ENTRIES_SQL("SELECT * FROM frozen_times") : ENTRIES_SQL(LIVE_TIMES_SQL);
    g_autoptr(cJSON) rows = sql_rows(database, sql, SQL_VALUES(SQL_TEXT(name)), error);
    return rows && entries_add(*view, rows, &head, error);
}

bool view_board(struct database *database, const char *board, cJSON **view, struct error *error)
{
    g_autoptr(cJSON) row = NULL;
    *view = NULL;
    bool ok =
        sql_row(database, "SELECT name, head, frozen, frozen_head FROM boards WHERE name = ?1",
                SQL_VALUES(SQL_TEXT(board)), &row, error) &&
        (!row || board_describe(database, row, view, error));
    return view_finish(view, ok);
}

/* Adds a query's rows to `object`, as the list `key`. */
static bool rows_put(cJSON *object, const char *key, cJSON *rows, struct error *error)
{
    return rows && (object_put(object, key, rows) || error_memory(error));
}

bool view_index(struct database *database, cJSON **view, struct error *error)
{
    cJSON *rows = sql_rows(database,
                           "SELECT name, json_extract(shown, '$.title') title,"
                           "  json_extract(shown, '$.device') device,"
                           "  json_extract(shown, '$.measured') measured, frozen"
                           " FROM (SELECT *, coalesce(frozen_head, head) shown FROM boards)"
                           " ORDER BY name",
                           NULL, error);
    *view = cJSON_CreateObject();
    return view_finish(view, rows_put(*view, "boards", rows, error));
}

/* SQLite has no booleans. */
static bool boolean_mend(cJSON *row, const char *column)
{
    bool value = row_number(row, column) != 0;
    cJSON_DeleteItemFromObjectCaseSensitive(row, column);
    return cJSON_AddBoolToObject(row, column, value);
}

bool view_student(struct database *database, const char *board, const char *link, cJSON **view,
                  struct error *error)
{
    const struct sql_value *values = SQL_VALUES(SQL_TEXT(board), SQL_TEXT(link));
    if (!sql_row(database,
                 "SELECT id, name, NOT off_board AND NOT hidden listed, verdict, score, maximum,"
                 " feedback FROM students WHERE board = ?1 AND link = ?2",
                 values, view, error))
        return false;
    if (!*view)
        return true;
    cJSON *history = sql_rows(database,
                              "SELECT uploaded, a.verdict, a.score, gflops"
                              " FROM students s JOIN attempts a ON a.student = s.key"
                              " WHERE board = ?1 AND link = ?2 AND source <> ''"
                              "  AND setup = (SELECT setup FROM boards WHERE name = ?1)"
                              " ORDER BY upload",
                              values, error);
    return view_finish(view, rows_put(*view, "history", history, error) &&
                                 (boolean_mend(*view, "listed") || error_memory(error)));
}

bool view_links(struct database *database, const char *board, cJSON **view, struct error *error)
{
    const struct sql_value *values = SQL_VALUES(SQL_TEXT(board));
    if (!sql_row(database, "SELECT name FROM boards WHERE name = ?1", values, view, error))
        return false;
    if (!*view)
        return true;
    cJSON *links = sql_rows(database,
                            "SELECT id, name, 'boards/' || board || '/me#' || link path"
                            " FROM students WHERE board = ?1 ORDER BY id",
                            values, error);
    return view_finish(view, rows_put(*view, "links", links, error));
}
