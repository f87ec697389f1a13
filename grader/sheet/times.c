#include "grader/sheet/times.h"

#include "grader/sheet/columns.h"
#include "grader/sheet/worksheet.h"

#include <string.h>

#define TIME_HEADINGS                                                                        \
    "last modified (submission)|submitted at|submission time|submitted|handed in|timestamp|" \
    "제출 시간|제출 일시|time|submission date|date"
#define DAY_HEADINGS "submission date|date"

struct times_sheet {
    struct table table;
    enum times_need need;
    enum site site; /* whose ids it has */
    int id, time;
    int zones; /* or -1 */
    int day;   /* where the day has a column to itself, else -1 */
    struct date_rules dates;
    GHashTable *by_id; /* of struct listed_time */
};

static bool heading_is_known(const char *heading)
{
    return heading_is(heading, ID_HEADINGS "|student|" CANVAS_ID_HEADINGS "|" TIME_HEADINGS);
}

static bool time_read(const struct times_sheet *sheet, size_t row, int64_t *time,
                      struct error *error)
{
    const char *text = table_text(&sheet->table, row, sheet->time);
    struct date_rules rules = row_date_rules(&sheet->table, row, sheet->zones, sheet->dates);
    if (date_parse(text, &rules, time, error))
        return true;
    if (sheet->day < 0)
        return false;
    g_autofree char *both = g_strjoin(" ", table_text(&sheet->table, row, sheet->day), text, NULL);
    return date_parse(both, &rules, time, error);
}

static bool row_read(struct times *times, const struct times_sheet *sheet, size_t row,
                     struct error *error)
{
    const char *id = table_text(&sheet->table, row, sheet->id);
    if (sheet->site == SITE_MOODLE || participant_number(id)) {
        times->site = SITE_MOODLE;
        id = worksheet_number(id);
    }
    if (cell_is_blank(table_text(&sheet->table, row, sheet->time)) &&
        cell_is_blank(table_text(&sheet->table, row, sheet->day)))
        return true;
    int64_t time = TIME_NONE;
    if (!id_check_intact(id, error) || !time_read(sheet, row, &time, error))
        return false;
    g_autofree char *key = id_key(id);
    struct listed_time *item = g_hash_table_lookup(sheet->by_id, key);
    if (!item) {
        item = &times->items[times->count++];
        *item = (struct listed_time){id, table_row(&sheet->table, row)->line, time};
        g_hash_table_insert(sheet->by_id, g_steal_pointer(&key), item);
    }
    item->time = MAX_OF(item->time, time);
    return true;
}

static bool id_column_find(struct times_sheet *sheet, const struct worksheet *worksheet,
                           struct error *error)
{
    const struct table *table = &sheet->table;
    int submission, lateness, canvas;
    if (!column_find(table, "submission id", &submission, error) ||
        !column_find(table, "lateness (h:m:s)|sid", &lateness, error) ||
        !column_find(table, CANVAS_ID_HEADINGS, &canvas, error) ||
        !column_find(table, ID_HEADINGS "|student", &sheet->id, error))
        return false;
    if (worksheet->is_recognised) {
        sheet->site = SITE_MOODLE;
        sheet->id = 0;
    } else if (submission >= 0 && lateness >= 0) {
        sheet->site = SITE_GRADESCOPE;
        sheet->id = submission;
    } else if (sheet->id < 0 && canvas >= 0) {
        sheet->site = SITE_CANVAS;
        sheet->id = canvas;
    }
    return sheet->id >= 0 || column_require(table, ID_HEADINGS, &sheet->id, error);
}

static bool columns_find(struct times_sheet *sheet, struct error *error)
{
    const struct table *table = &sheet->table;
    struct worksheet worksheet = worksheet_find(table);
    if (!id_column_find(sheet, &worksheet, error) ||
        !column_find(table, TIME_HEADINGS, &sheet->time, error) ||
        !column_find(table, DAY_HEADINGS, &sheet->day, error))
        return false;
    if (sheet->time < 0 && worksheet.is_recognised)
        sheet->time = worksheet.submitted;
    if (sheet->time < 0)
        return sheet->need == TIMES_OPTIONAL ||
               error_input(error, "%s has no column headed \"time\"", table->file.path);
    if (sheet->day == sheet->time)
        sheet->day = -1;
    sheet->zones = column_of_zones(table);
    return column_settle_dates(table, sheet->day >= 0 ? sheet->day : sheet->time, &sheet->dates,
                               error);
}

bool times_load(const struct sheet_file *file, enum times_need need, struct times *times,
                struct error *error)
{
    g_autoptr(GHashTable) by_id = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct times_sheet sheet = {.need = need, .dates.zone = file->zone, .by_id = by_id};
    bool ok =
        table_load(file, heading_is_known, &sheet.table, error) && columns_find(&sheet, error);
    *times = (struct times){.site = sheet.site,
                            .items = g_new0(struct listed_time, table_height(&sheet.table)),
                            .texts = g_steal_pointer(&sheet.table.texts)};
    for (size_t row = 1; ok && row < table_height(&sheet.table); row++)
        ok = row_read(times, &sheet, row, error) || table_blame(&sheet.table, row, error);
    table_free(&sheet.table);
    return ok;
}

void times_free(struct times *times)
{
    g_free(times->items);
    g_clear_pointer(&times->texts, g_string_chunk_free);
    *times = (struct times){0};
}
