#include "grader/server/board/views.h"

#include "grader/server/board/entries.h"

#include <math.h>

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

/* How far the measurement's interval reaches from the speed, as a share of it. */
static double speed_spread(struct speed speed)
{
    double reach = fmax(speed.high - speed.gflops, speed.gflops - speed.low);
    return round(reach / speed.gflops * 1e4) / 1e4;
}

static bool entry_add(cJSON *list, const struct contender *contender, const struct board_head *head,
                      struct error *error)
{
    g_autoptr(cJSON) speeds = row_json(contender->record, "cases", error);
    if (!speeds)
        return false;
    double gflops = contender->speed.gflops;
    cJSON *entry = cJSON_CreateObject();
    cJSON *cases = NULL;
    bool ok =
        cJSON_AddItemToArray(list, entry) &&
        json_put(entry, "rank", figure_create(contender->rank), error) &&
        json_put(entry, "name", cJSON_CreateString(contender->name), error) &&
        json_put(entry, "gflops", cJSON_CreateNumber(gflops), error) &&
        json_put(entry, "spread", figure_create(speed_spread(contender->speed)), error) &&
        json_put(entry, "baseline_share", figure_create(gflops / head->baseline_gflops), error) &&
        (cases = cJSON_AddArrayToObject(entry, "cases"));
    for (size_t i = 0; ok && i < head->case_count; i++)
        ok = cJSON_AddItemToArray(cases, figure_create(row_number(speeds, head->cases[i].name)));
    return ok || error_memory(error);
}

static bool board_describe(const char *name, const struct entries *entries, cJSON **view,
                           struct error *error)
{
    const char *frozen = entries->frozen.text;
    cJSON *list = NULL;
    *view = fields_write(board_head_fields, &entries->head);
    bool ok = (json_put(*view, "format", cJSON_CreateString("gemmgrade-board/1"), error) &&
               json_put(*view, "name", cJSON_CreateString(name), error) &&
               json_put(*view, "frozen", *frozen ? cJSON_CreateString(frozen) : cJSON_CreateNull(),
                        error) &&
               json_put(*view, "unranked",
                        figure_create((double)(entries->count - entries->ranked)), error) &&
               (list = cJSON_AddArrayToObject(*view, "entries"))) ||
              error_memory(error);
    for (size_t i = 0; ok && i < entries->ranked; i++)
        ok = entry_add(list, &entries->entries[i], &entries->head, error);
    return ok;
}

bool view_board(struct database *database, const char *board, cJSON **view, struct error *error)
{
    struct entries entries;
    *view = NULL;
    bool ok = entries_load(database, board, &entries, error) &&
              (!entries.rows || board_describe(board, &entries, view, error));
    entries_free(&entries);
    return view_finish(view, ok);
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

bool view_student(struct database *database, const char *board, const char *link, cJSON **view,
                  struct error *error)
{
    const struct sql_value *values =
        SQL_VALUES(SQL_TEXT(board), SQL_TEXT(link), SQL_TEXT(verdict_names[VERDICT_SYSTEM_ERROR]));
    if (!sql_row(database,
                 "SELECT id, " SHOWN_NAME_SQL " name, team, excused \"excused?\","
                 "  NOT excused AND NOT EXISTS (SELECT 1 FROM students WHERE board = ?1"
                 "   AND name = s.name AND NOT dropped AND (off_board OR hidden)) \"listed?\","
                 "  coalesce(verdict, ?3) verdict, score, maximum, gflops, feedback"
                 " FROM students s WHERE board = ?1 AND link = ?2 AND NOT dropped",
                 values, view, error))
        return false;
    if (!*view)
        return true;
    cJSON *history = sql_rows(
        database,
        "SELECT uploaded, submitted, source, a.verdict, a.score, a.gflops, practice \"practice?\""
        " FROM students s JOIN attempts a ON a.student = s.key"
        " WHERE board = ?1 AND link = ?2 AND source <> ''"
        "  AND setup = (SELECT setup FROM boards WHERE name = ?1)"
        " ORDER BY number",
        values, error);
    return view_finish(view, rows_put(*view, "history", history, error));
}

bool view_links(struct database *database, const char *board, cJSON **view, struct error *error)
{
    const struct sql_value *values = SQL_VALUES(SQL_TEXT(board));
    if (!sql_row(database, "SELECT name FROM boards WHERE name = ?1", values, view, error))
        return false;
    if (!*view)
        return true;
    cJSON *links = sql_rows(database,
                            "SELECT id, " SHOWN_NAME_SQL " name,"
                            "  'boards/' || board || '/me#' || link path"
                            " FROM students s WHERE board = ?1 AND NOT dropped ORDER BY id",
                            values, error);
    return view_finish(view, rows_put(*view, "links", links, error));
}
