#include "grader/sheet/overrides.h"

#include "grader/base/pattern.h"
#include "grader/sheet/columns.h"
#include "grader/sheet/site.h"

#include <math.h>
#include <string.h>

#define HOUR_SECONDS 3600
#define EXTENSION_DAYS_MOST 366
#define EXTENSION_DAYS_USUAL 60
#define TEXT_LONGEST (8 * KIB)

enum {
    COLUMN_EXTENSION,
    COLUMN_EXCUSED,
    COLUMN_SCORE,
    COLUMN_DUE,
    COLUMN_HOURS,
    COLUMN_ADJUST,
    COLUMN_REASON,
    COLUMN_COMMENT,
    COLUMN_ID,
    COLUMN_TEAM,
    COLUMN_COUNT,
};

static const char *const headings[COLUMN_COUNT] = {
    [COLUMN_EXTENSION] = "extension|extension days|extra days|days",
    [COLUMN_EXCUSED] = "excused|excuse|excusal|exempt",
    [COLUMN_SCORE] = "score|score override|override|final score|grade|points",
    [COLUMN_DUE] =
        "due|due date|new due date|new due|deadline|new deadline|extended to|extension until",
    [COLUMN_HOURS] = "extension hours|extra hours|hours",
    [COLUMN_ADJUST] = "adjust|adjustment|adjustments",
    [COLUMN_REASON] = "reason|note|notes",
    [COLUMN_COMMENT] = "comment|comments",
    [COLUMN_ID] = (ID_HEADINGS "|student"),
    [COLUMN_TEAM] = "team|team name",
};

struct overrides_sheet {
    struct table table;
    const struct assignment *assignment;
    int columns[COLUMN_COUNT];
    int parts[PARTS_MOST];
    int zones;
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

/* Whether a number with no unit could as well be a day and a month, as 18.03 could. Half days up to
 * a week are taken to be what they seem. */
static bool could_be_date(const char *text)
{
    static struct pattern date = {
        .text = "^(?![1-7][.,]5$)(0?[1-9]|[12][0-9]|3[01])[.,](0?[1-9]|[12][0-9]|3[01])$"};
    g_autofree char *folded = text_fold(text);
    return pattern_matches(&date, folded);
}

static bool extension_read(const struct overrides_sheet *sheet, size_t row, int column,
                           struct override *item, struct error *error)
{
    const char *text = table_text(&sheet->table, row, sheet->columns[column]);
    if (cell_is_blank(text))
        return true;
    const char *heading = table_text(&sheet->table, 0, sheet->columns[column]);
    if (column == COLUMN_EXTENSION && !text_contains_folded(heading, "days") && could_be_date(text))
        return error_input(error,
                           "the extension \"%s\" could be a date or a number of days; write a date "
                           "such as 2026-03-18, or \"%s days\"",
                           text, text);
    double seconds = length_read(text, column == COLUMN_HOURS ? HOUR_SECONDS : DAY_SECONDS);
    /* A larger bare number is a spreadsheet's date. */
    bool is_length = column != COLUMN_DUE && seconds <= (double)EXTENSION_DAYS_MOST * DAY_SECONDS;
    int64_t extra = is_length ? llround(seconds) : 0;
    int64_t due = TIME_NONE;
    struct date_rules rules =
        row_date_rules(&sheet->table, row, sheet->zones, sheet->dates[column]);
    if (!is_length && !date_parse(text, &rules, &due, error))
        return error_context(error,
                             "an extension is a new due date, or a length such as \"2 days\"");
    if (is_length && extra == 0)
        return true;
    if (extra > (int64_t)EXTENSION_DAYS_USUAL * DAY_SECONDS &&
        g_ascii_isdigit(text[strlen(text) - 1]))
        table_warn(&sheet->table, row,
                   "took the extension \"%s\" as a length of more than %d days; add its unit if "
                   "that is meant",
                   text, EXTENSION_DAYS_USUAL);
    if ((item->due != TIME_NONE || item->extra_seconds != 0) &&
        (item->due != due || item->extra_seconds != extra))
        return error_input(error, "%s has two different extensions; keep one", item->id);
    item->due = due;
    item->extra_seconds = extra;
    return true;
}

/* Reads points into `*points`, which is NAN until some row gives them. */
static bool points_read(const char *text, const char *what, const char *id, double *points,
                        struct error *error)
{
    double value = NAN;
    if (cell_is_blank(text))
        return true;
    if (!number_parse(text, &value, error))
        return error_context(error, "the %s", what);
    if (signbit(value) || *text == '+')
        return error_input(
            error,
            "the %s %s has a sign; give the final %s, not a change, or use the column \"adjust\"",
            what, text, what);
    if (!isnan(*points) && *points != value)
        return error_input(error, "%s has two different %ss; keep one", id, what);
    *points = value;
    return true;
}

static bool score_read(const char *text, struct override *item, struct error *error)
{
    bool excuses = heading_is(text, "ex|excused");
    item->excused |= excuses;
    return excuses || points_read(text, "score", item->id, &item->score, error);
}

/* Two rows might be two adjustments or one written twice, so they are refused. */
static bool adjust_read(const char *text, struct override *item, struct error *error)
{
    double points = 0;
    if (!cell_is_blank(text) && !number_parse(text, &points, error))
        return error_context(error, "the adjustment");
    if (points != 0 && item->adjust != 0)
        return error_input(error, "%s has two adjustments; give their sum in one row", item->id);
    item->adjust += points;
    return true;
}

static bool text_merge(GStringChunk *texts, const char **merged, const char *text,
                       struct error *error)
{
    if (strstr(*merged, text))
        return true;
    g_autofree char *joined = g_strconcat(*merged, **merged ? "; " : "", text, NULL);
    *merged = g_string_chunk_insert(texts, joined);
    return strlen(joined) <= TEXT_LONGEST ||
           error_input(error, "a student's reason or comment may have at most %zu KiB",
                       TEXT_LONGEST / KIB);
}

/* NULL if the row names nobody. Beside a student's id, a team's name is only for the reader. */
static struct override *item_for(struct overrides *overrides, const struct overrides_sheet *sheet,
                                 size_t row, struct error *error)
{
    bool is_for_team = cell_is_blank(table_text(&sheet->table, row, sheet->columns[COLUMN_ID]));
    const char *id =
        table_text(&sheet->table, row, sheet->columns[is_for_team ? COLUMN_TEAM : COLUMN_ID]);
    if (!id_check_intact(id, error))
        return NULL;
    g_autofree char *folded = id_key(id);
    g_autofree char *key = g_strconcat(is_for_team ? "team " : "id ", folded, NULL);
    struct override *item = g_hash_table_lookup(sheet->by_id, key);
    if (item)
        return item;
    item = &overrides->items[overrides->count++];
    *item = (struct override){.id = id,
                              .is_for_team = is_for_team,
                              .line = table_row(&sheet->table, row)->line,
                              .due = TIME_NONE,
                              .score = NAN,
                              .reason = "",
                              .comment = ""};
    for (size_t i = 0; i < PARTS_MOST; i++)
        item->marks[i] = NAN;
    g_hash_table_insert(sheet->by_id, g_steal_pointer(&key), item);
    return item;
}

static bool row_read(struct overrides *overrides, const struct overrides_sheet *sheet, size_t row,
                     struct error *error)
{
    const struct table *table = &sheet->table;
    const int *columns = sheet->columns;
    struct override *item = item_for(overrides, sheet, row, error);
    bool excused = false;
    if (!item || !extension_read(sheet, row, COLUMN_EXTENSION, item, error) ||
        !extension_read(sheet, row, COLUMN_DUE, item, error) ||
        !extension_read(sheet, row, COLUMN_HOURS, item, error) ||
        !score_read(table_text(table, row, columns[COLUMN_SCORE]), item, error) ||
        !yes_no_parse(table_text(table, row, columns[COLUMN_EXCUSED]), &excused, error))
        return false;
    item->excused |= excused;
    if (item->excused && !isnan(item->score))
        return error_input(error, "%s is both excused and given a score; keep one", item->id);
    for (size_t i = 0; i < sheet->assignment->part_count; i++)
        if (!points_read(table_text(table, row, sheet->parts[i]), "mark", item->id, &item->marks[i],
                         error))
            return error_context(error, "%s", sheet->assignment->parts[i].name);
    return adjust_read(table_text(table, row, columns[COLUMN_ADJUST]), item, error) &&
           text_merge(overrides->texts, &item->reason,
                      table_text(table, row, columns[COLUMN_REASON]), error) &&
           text_merge(overrides->texts, &item->comment,
                      table_text(table, row, columns[COLUMN_COMMENT]), error);
}

static bool column_is_used(const struct overrides_sheet *sheet, int column)
{
    bool is_used = column == sheet->zones;
    for (size_t i = 0; i < COLUMN_COUNT; i++)
        is_used |= column == sheet->columns[i];
    for (size_t i = 0; i < sheet->assignment->part_count; i++)
        is_used |= column == sheet->parts[i];
    return is_used;
}

/* A column that does nothing may hold marks that staff believe they have given. */
static bool unused_columns_check(const struct overrides_sheet *sheet, struct error *error)
{
    static const char *const words[] = {
        [COLUMN_EXTENSION] = "extension", [COLUMN_EXCUSED] = "excused", [COLUMN_SCORE] = "score"};
    const struct table *table = &sheet->table;
    for (int column = 0; column < table_width(table); column++) {
        const char *heading = table_text(table, 0, column);
        if (column_is_used(sheet, column) ||
            heading_is(heading, ID_HEADINGS "|" NAME_HEADINGS "|first name|last name|section"))
            continue;
        for (size_t i = 0; i < COUNT_OF(words); i++)
            if (sheet->columns[i] < 0 && !heading_check_spelling(table, column, words[i], error))
                return false;
        size_t row = 1;
        while (row < table_height(table) && cell_is_blank(table_text(table, row, column)))
            row++;
        if (row < table_height(table))
            table_warn(
                table, row,
                "\"%s\" has no effect, because its column, \"%s\", is not used. The columns are "
                "extension, excused, score, adjust, reason, comment and the assignment's parts",
                table_text(table, row, column), heading);
    }
    return true;
}

static bool parts_find(struct overrides_sheet *sheet, struct error *error)
{
    const struct table *table = &sheet->table;
    for (size_t i = 0; i < sheet->assignment->part_count; i++) {
        const char *name = sheet->assignment->parts[i].name;
        if (heading_is_known(name))
            return error_input(
                error, "the part \"%s\" has the name of another column of the overrides; rename it",
                name);
        if (!column_find(table, name, &sheet->parts[i], error) ||
            !column_check_points(table, sheet->parts[i], error))
            return false;
    }
    return true;
}

/* Release 1.0 took a column of comments for the reasons if it had no other, and else showed it to
 * nobody. */
static void new_columns_drop(struct overrides_sheet *sheet)
{
    int *columns = sheet->columns;
    if (sheet->table.file.from_first_release && columns[COLUMN_REASON] < 0) {
        columns[COLUMN_REASON] = columns[COLUMN_COMMENT];
        columns[COLUMN_COMMENT] = -1;
    }
    column_drop_if_new(&sheet->table, &columns[COLUMN_COMMENT]);
    column_drop_if_new(&sheet->table, &columns[COLUMN_ADJUST]);
}

static bool columns_find(struct overrides_sheet *sheet, struct error *error)
{
    const struct table *table = &sheet->table;
    int *columns = sheet->columns;
    bool acts = false;
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        if (!column_find(table, headings[i], &columns[i], error))
            return false;
        sheet->dates[i] = (struct date_rules){.zone = table->file.zone, .deadline = true};
        acts |= columns[i] >= 0 && i != COLUMN_REASON && i != COLUMN_ID && i != COLUMN_TEAM;
    }
    sheet->zones = column_of_zones(table);
    if (!parts_find(sheet, error) || !unused_columns_check(sheet, error))
        return false;
    new_columns_drop(sheet);
    if (!column_check_points(table, columns[COLUMN_SCORE], error) ||
        !column_check_points(table, columns[COLUMN_ADJUST], error) ||
        !column_settle_dates(table, columns[COLUMN_EXTENSION], &sheet->dates[COLUMN_EXTENSION],
                             error) ||
        !column_settle_dates(table, columns[COLUMN_DUE], &sheet->dates[COLUMN_DUE], error))
        return false;
    for (size_t i = 0; i < sheet->assignment->part_count; i++)
        acts |= sheet->parts[i] >= 0;
    return (columns[COLUMN_ID] >= 0 || columns[COLUMN_TEAM] >= 0 ||
            column_require(table, ID_HEADINGS, &columns[COLUMN_ID], error)) &&
           (acts || error_input(error,
                                "%s has no column headed extension, excused, score, adjust or "
                                "comment, and none for a part of the assignment",
                                table->file.path));
}

bool overrides_load(const struct sheet_file *file, const struct assignment *assignment,
                    struct overrides *overrides, struct error *error)
{
    g_autoptr(GHashTable) by_id = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct overrides_sheet sheet = {.assignment = assignment, .by_id = by_id};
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
