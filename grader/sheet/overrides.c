#include "grader/sheet/overrides.h"

#include "grader/sheet/columns.h"
#include "grader/sheet/site.h"

#include <math.h>
#include <string.h>

#define HOUR_SECONDS 3600
#define EXTENSION_DAYS_MOST 366
#define REASON_SIZE 1024

enum {
    COLUMN_EXTENSION,
    COLUMN_EXCUSED,
    COLUMN_SCORE,
    COLUMN_DUE,
    COLUMN_HOURS,
    COLUMN_REASON,
    COLUMN_ID,
    COLUMN_COUNT,
};

static const char *const headings[COLUMN_COUNT] = {
    [COLUMN_EXTENSION] = "extension|extension days|extra days|days",
    [COLUMN_EXCUSED] = "excused|excuse|excusal|exempt",
    [COLUMN_SCORE] = "score|score override|override|final score|grade|points",
    [COLUMN_DUE] =
        "due|due date|new due date|new due|deadline|new deadline|extended to|extension until",
    [COLUMN_HOURS] = "extension hours|extra hours|hours",
    [COLUMN_REASON] = "reason|note|notes|comment|comments",
    [COLUMN_ID] = (ID_HEADINGS "|student"),
};

struct overrides_sheet {
    struct table table;
    int columns[COLUMN_COUNT];
    struct date_rules dates[COLUMN_COUNT];
    GHashTable *by_id; /* of struct override */
};

static bool heading_is_known(const char *heading)
{
    return heading_is_among(heading, headings, COLUMN_COUNT);
}

/* The seconds in "2 days" or "36h", with a bare number counting in `unit`; NAN for other text. */
static double length_read(const char *text, double unit)
{
    static const struct {
        const char *names;
        double seconds;
    } units[] = {{"d|day|days|일", DAY_SECONDS},
                 {"h|hr|hrs|hour|hours|시간", HOUR_SECONDS},
                 {"min|mins|minute|minutes|분", 60},
                 {"w|week|weeks|주", 7 * DAY_SECONDS}};
    g_autofree char *folded = text_fold(text);
    size_t digits = strspn(folded, "+0123456789.,");
    const char *suffix = folded + digits;
    double seconds = *suffix ? NAN : unit;
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (heading_is(suffix, units[i].names))
            seconds = units[i].seconds;
    g_autofree char *number = g_strndup(folded, digits);
    struct error ignored;
    double count = NAN;
    return !isnan(seconds) && number_parse(number, &count, &ignored) ? count * seconds : NAN;
}

static bool extension_read(const struct overrides_sheet *sheet, size_t row, int column,
                           struct override *item, struct error *error)
{
    const char *text = table_text(&sheet->table, row, sheet->columns[column]);
    if (cell_is_blank(text))
        return true;
    double seconds = length_read(text, column == COLUMN_HOURS ? HOUR_SECONDS : DAY_SECONDS);
    /* A larger bare number is a spreadsheet's date. */
    bool is_length = column != COLUMN_DUE && seconds <= (double)EXTENSION_DAYS_MOST * DAY_SECONDS;
    int64_t extra = is_length ? llround(seconds) : 0;
    int64_t due = TIME_NONE;
    if (!is_length && !date_parse(text, &sheet->dates[column], &due, error))
        return error_context(error,
                             "an extension is a new due date, or a length such as \"2 days\"");
    if (is_length && extra == 0)
        return true;
    if ((item->due != TIME_NONE || item->extra_seconds != 0) &&
        (item->due != due || item->extra_seconds != extra))
        return error_input(error, "%s has two different extensions; keep one", item->id);
    item->due = due;
    item->extra_seconds = extra;
    return true;
}

static bool score_read(const char *text, struct override *item, struct error *error)
{
    double score = NAN;
    if (cell_is_blank(text))
        return true;
    if (heading_is(text, "ex|excused")) {
        item->excused = true;
        return true;
    }
    if (!number_parse(text, &score, error))
        return error_context(error, "the score");
    if (signbit(score) || *text == '+')
        return error_input(error, "the score %s has a sign; give the final score, not a change",
                           text);
    if (!isnan(item->score) && item->score != score)
        return error_input(error, "%s has two different scores; keep one", item->id);
    item->score = score;
    return true;
}

static struct override *item_for(struct overrides *overrides, const struct overrides_sheet *sheet,
                                 size_t row)
{
    const char *id = table_text(&sheet->table, row, sheet->columns[COLUMN_ID]);
    g_autofree char *key = id_key(id);
    struct override *item = g_hash_table_lookup(sheet->by_id, key);
    if (item)
        return item;
    item = &overrides->items[overrides->count++];
    *item = (struct override){.id = id,
                              .line = table_row(&sheet->table, row)->line,
                              .due = TIME_NONE,
                              .score = NAN,
                              .reason = ""};
    g_hash_table_insert(sheet->by_id, g_steal_pointer(&key), item);
    return item;
}

static bool row_read(struct overrides *overrides, const struct overrides_sheet *sheet, size_t row,
                     struct error *error)
{
    const struct table *table = &sheet->table;
    const int *columns = sheet->columns;
    if (!id_check_intact(table_text(table, row, columns[COLUMN_ID]), error))
        return false;
    struct override *item = item_for(overrides, sheet, row);
    bool excused = false;
    if (!extension_read(sheet, row, COLUMN_EXTENSION, item, error) ||
        !extension_read(sheet, row, COLUMN_DUE, item, error) ||
        !extension_read(sheet, row, COLUMN_HOURS, item, error) ||
        !score_read(table_text(table, row, columns[COLUMN_SCORE]), item, error) ||
        !yes_no_parse(table_text(table, row, columns[COLUMN_EXCUSED]), &excused, error))
        return false;
    item->excused |= excused;
    if (item->excused && !isnan(item->score))
        return error_input(error, "%s is both excused and given a score; keep one", item->id);
    const char *reason = table_text(table, row, columns[COLUMN_REASON]);
    if (!strstr(item->reason, reason)) {
        char joined[REASON_SIZE];
        text_format(joined, sizeof joined, "%s%s%s", item->reason, *item->reason ? "; " : "",
                    reason);
        item->reason = g_string_chunk_insert(overrides->texts, joined);
    }
    return true;
}

static bool columns_find(struct overrides_sheet *sheet, struct error *error)
{
    static const char *const words[] = {
        [COLUMN_EXTENSION] = "extension", [COLUMN_EXCUSED] = "excused", [COLUMN_SCORE] = "score"};
    const struct table *table = &sheet->table;
    bool acts = false;
    for (size_t i = 0; i < COLUMN_ID; i++) {
        if (!column_find(table, headings[i], &sheet->columns[i], error))
            return false;
        sheet->dates[i] = (struct date_rules){.zone = table->file.zone, .deadline = true};
        bool found = sheet->columns[i] >= 0;
        acts |= found && i != COLUMN_REASON;
        if (!found && i < COUNT_OF(words) &&
            !headings_check_spelling(table, words[i], heading_is_known, error))
            return false;
        if ((i == COLUMN_EXTENSION || i == COLUMN_DUE) &&
            !column_settle_dates(table, sheet->columns[i], &sheet->dates[i], error))
            return false;
    }
    return column_require(table, headings[COLUMN_ID], &sheet->columns[COLUMN_ID], error) &&
           (acts || error_input(error, "%s has no column headed extension, excused or score",
                                table->file.path));
}

bool overrides_load(const struct sheet_file *file, struct overrides *overrides, struct error *error)
{
    g_autoptr(GHashTable) by_id = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct overrides_sheet sheet = {.by_id = by_id};
    bool ok =
        table_load(file, heading_is_known, &sheet.table, error) && columns_find(&sheet, error);
    *overrides = (struct overrides){.items = g_new0(struct override, table_height(&sheet.table)),
                                    .texts = g_steal_pointer(&sheet.table.texts)};
    for (size_t row = 1; ok && row < table_height(&sheet.table); row++)
        ok = row_read(overrides, &sheet, row, error) || table_blame(&sheet.table, row, error);
    table_free(&sheet.table);
    return ok;
}

void overrides_free(struct overrides *overrides)
{
    g_free(overrides->items);
    g_clear_pointer(&overrides->texts, g_string_chunk_free);
    *overrides = (struct overrides){0};
}
