#include "grader/sheet/times.h"

#include "grader/sheet/columns.h"

#include <string.h>

#define TIME_HEADINGS                                                                               \
    "last modified (submission)|dernière modification (travail remis)|zuletzt geändert (abgabe)|" \
    "última modificación (entrega)|submitted at|submission time|submitted|handed in|timestamp|"   \
    "제출 시간|제출 일시|time|submission date|date"
#define DAY_HEADINGS "submission date|date"

struct reading {
    const struct table *table;
    bool is_optional; /* no column of times is then no error */
    int id, time;
    int day; /* where the day has a column to itself, else -1 */
    struct date_rules dates;
    GHashTable *by_id; /* of struct listed_time */
};

static bool heading_is_known(const char *heading)
{
    return heading_is(heading, ID_HEADINGS "|student|" TIME_HEADINGS);
}

static bool time_read(const struct reading *reading, size_t row, int64_t *time, struct error *error)
{
    const char *text = table_text(reading->table, row, reading->time);
    if (date_parse(text, &reading->dates, time, error))
        return true;
    if (reading->day < 0)
        return false;
    g_autofree char *both =
        g_strjoin(" ", table_text(reading->table, row, reading->day), text, NULL);
    return date_parse(both, &reading->dates, time, error);
}

static bool row_read(struct times *times, const struct reading *reading, size_t row,
                     struct error *error)
{
    const char *id = table_text(reading->table, row, reading->id);
    if (participant_number(id)) {
        times->site = SITE_MOODLE;
        id = participant_number(id);
    }
    if (cell_is_blank(table_text(reading->table, row, reading->time)) &&
        cell_is_blank(table_text(reading->table, row, reading->day)))
        return true;
    int64_t time = TIME_NONE;
    if (!id_check_intact(id, error) || !time_read(reading, row, &time, error))
        return false;
    g_autofree char *key = id_key(id);
    struct listed_time *item = g_hash_table_lookup(reading->by_id, key);
    if (!item) {
        item = &times->items[times->count++];
        *item = (struct listed_time){cell_keep(times->texts, id),
                                     table_row(reading->table, row)->line, time};
        g_hash_table_insert(reading->by_id, g_steal_pointer(&key), item);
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

static bool columns_find(struct reading *reading, struct error *error)
{
    const struct table *table = reading->table;
    if (table_height(table) > 1 && participant_number(table_text(table, 1, 0)))
        reading->id = 0;
    else if (!column_require(table, ID_HEADINGS "|student", &reading->id, error))
        return false;
    if (!column_find(table, TIME_HEADINGS, &reading->time, error) ||
        !column_find(table, DAY_HEADINGS, &reading->day, error))
        return false;
    if (reading->time < 0)
        reading->time = moodle_time_column(table, reading->id);
    if (reading->time < 0)
        return reading->is_optional ||
               error_input(error, "%s has no column headed \"time\"", table->path);
    if (reading->day == reading->time)
        reading->day = -1;
    return column_settle_dates(table, reading->day >= 0 ? reading->day : reading->time,
                               &reading->dates, error);
}

static bool rows_read(struct times *times, const struct reading *reading, struct error *error)
{
    times->items = g_new0(struct listed_time, table_height(reading->table));
    times->texts = g_string_chunk_new(4 * KIB);
    for (size_t row = 1; row < table_height(reading->table); row++)
        if (!row_read(times, reading, row, error))
            return table_blame(reading->table, row, error);
    return true;
}

static bool file_load(const char *path, struct reading reading, struct times *times,
                      struct error *error)
{
    *times = (struct times){0};
    struct table table;
    reading.table = &table;
    reading.by_id = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    bool ok = table_load(path, heading_is_known, &table, error) && columns_find(&reading, error) &&
              rows_read(times, &reading, error);
    g_hash_table_unref(reading.by_id);
    table_free(&table);
    return ok;
}

bool times_load(const char *path, const char *zone, struct times *times, struct error *error)
{
    return file_load(path, (struct reading){.dates.zone = zone}, times, error);
}

bool times_load_sheet(const char *path, const char *zone, struct times *times, struct error *error)
{
    return file_load(path, (struct reading){.is_optional = true, .dates.zone = zone}, times, error);
}

void times_free(struct times *times)
{
    g_free(times->items);
    g_clear_pointer(&times->texts, g_string_chunk_free);
    *times = (struct times){0};
}
