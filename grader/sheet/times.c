#include "grader/sheet/times.h"

#include "grader/sheet/columns.h"

#include <string.h>

#define TIME_HEADINGS                                                                               \
    "last modified (submission)|dernière modification (travail remis)|zuletzt geändert (abgabe)|" \
    "última modificación (entrega)|submitted at|submission time|submitted|handed in|timestamp|"   \
    "제출 시간|제출 일시|time|submission date|date"
#define DAY_HEADINGS "submission date|date"

struct times_sheet {
    struct table table;
    enum times_need need;
    int id, time;
    int day; /* where the day has a column to itself, else -1 */
    struct date_rules dates;
    GHashTable *by_id; /* of struct listed_time */
};

static bool heading_is_known(const char *heading)
{
    return heading_is(heading, ID_HEADINGS "|student|" TIME_HEADINGS);
}

static bool time_read(const struct times_sheet *sheet, size_t row, int64_t *time,
                      struct error *error)
{
    const char *text = table_text(&sheet->table, row, sheet->time);
    if (date_parse(text, &sheet->dates, time, error))
        return true;
    if (sheet->day < 0)
        return false;
    g_autofree char *both = g_strjoin(" ", table_text(&sheet->table, row, sheet->day), text, NULL);
    return date_parse(both, &sheet->dates, time, error);
}

static bool row_read(struct times *times, const struct times_sheet *sheet, size_t row,
                     struct error *error)
{
    const char *id = table_text(&sheet->table, row, sheet->id);
    if (participant_number(id)) {
        times->site = SITE_MOODLE;
        id = participant_number(id);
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

/* In any language, Moodle heads its two times alike up to a bracket, the submission's first. */
static int moodle_time_column(const struct table *table, int id_column)
{
    if (table_height(table) < 2 || !participant_number(table_text(table, 1, id_column)))
        return -1;
    for (int i = 0; i < table_width(table); i++) {
        g_autofree char *first = text_fold(table_text(table, 0, i));
        size_t stem = strcspn(first, "(");
        for (int j = i + 1; stem > 0 && first[stem] && j <= i + 2; j++) {
            g_autofree char *second = text_fold(table_text(table, 0, j));
            if (strncmp(first, second, stem + 1) == 0)
                return i;
        }
    }
    return -1;
}

static bool columns_find(struct times_sheet *sheet, struct error *error)
{
    const struct table *table = &sheet->table;
    if (table_height(table) > 1 && participant_number(table_text(table, 1, 0)))
        sheet->id = 0;
    else if (!column_require(table, ID_HEADINGS "|student", &sheet->id, error))
        return false;
    if (!column_find(table, TIME_HEADINGS, &sheet->time, error) ||
        !column_find(table, DAY_HEADINGS, &sheet->day, error))
        return false;
    if (sheet->time < 0)
        sheet->time = moodle_time_column(table, sheet->id);
    if (sheet->time < 0)
        return sheet->need == TIMES_OPTIONAL ||
               error_input(error, "%s has no column headed \"time\"", table->file.path);
    if (sheet->day == sheet->time)
        sheet->day = -1;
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
    *times = (struct times){.items = g_new0(struct listed_time, table_height(&sheet.table)),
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
