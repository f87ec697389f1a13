#include "grader/sheet/columns.h"

#include "grader/base/pattern.h"
#include "grader/sheet/site.h"

#include <math.h>
#include <string.h>

#define HEADING_LONGEST 400

/* Keeps letters, digits and the "|" between names. */
static char *words_squeeze(const char *text)
{
    g_autofree char *folded = text_fold(text);
    GString *key = g_string_new(NULL);
    for (const char *at = folded; *at; at = g_utf8_next_char(at))
        if (*at == '|' || g_unichar_isalnum(g_utf8_get_char(at)))
            g_string_append_unichar(key, g_utf8_get_char(at));
    return g_string_free(key, FALSE);
}

/* The list as "|score|finalscore|". It is kept, since every cell near a table's top meets it. */
static const char *names_squeezed(const char *names)
{
    static GHashTable *kept;
    if (!kept)
        kept = g_hash_table_new(g_str_hash, g_str_equal);
    char *listed = g_hash_table_lookup(kept, names);
    if (!listed) {
        g_autofree char *keys = words_squeeze(names);
        listed = g_strconcat("|", keys, "|", NULL);
        g_hash_table_insert(kept, g_strdup(names), listed);
    }
    return listed;
}

/* Lower for a name earlier in the list; SIZE_MAX if the heading is not in it. */
static size_t heading_rank(const char *heading, const char *names)
{
    if (!*heading || strlen(heading) > HEADING_LONGEST || strchr(heading, '|'))
        return SIZE_MAX;
    g_autofree char *key = words_squeeze(heading);
    g_autofree char *wanted = g_strconcat("|", key, "|", NULL);
    const char *listed = names_squeezed(names);
    const char *found = strstr(listed, wanted);
    return found ? (size_t)(found - listed) : SIZE_MAX;
}

bool heading_is(const char *heading, const char *names)
{
    return heading_rank(heading, names) != SIZE_MAX;
}

bool heading_is_among(const char *heading, const char *const *lists, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (heading_is(heading, lists[i]))
            return true;
    return false;
}

bool column_find(const struct table *table, const char *names, int *column, struct error *error)
{
    size_t best = SIZE_MAX;
    int twin = -1;
    *column = -1;
    for (int i = 0; i < table_width(table); i++) {
        size_t rank = heading_rank(table_text(table, 0, i), names);
        if (rank < best) {
            best = rank;
            *column = i;
            twin = -1;
        } else if (rank == best && *column >= 0) {
            twin = i;
        }
    }
    if (twin < 0)
        return true;
    error_set(error, ERROR_INPUT, "columns %d and %d are both headed \"%s\"; rename one",
              *column + 1, twin + 1, table_text(table, 0, twin));
    return table_blame(table, 0, error);
}

bool column_require(const struct table *table, const char *names, int *column, struct error *error)
{
    if (!column_find(table, names, column, error))
        return false;
    return *column >= 0 || error_input(error, "%s has no column headed \"%.*s\"", table->file.path,
                                       (int)strcspn(names, "|"), names);
}

void column_drop_if_new(const struct table *table, int *column)
{
    if (!table->file.from_first_release || *column < 0)
        return;
    table_warn(table, 0,
               "the column \"%s\" is not used, since it meant nothing to the release that graded "
               "this run. To use it, give the file to \"gemm-grader grade\" again",
               table_text(table, 0, *column));
    *column = -1;
}

bool heading_check_spelling(const struct table *table, int column, const char *word,
                            struct error *error)
{
    const char *heading = table_text(table, 0, column);
    struct suggestion slip = {.typed = heading};
    suggestion_offer(&slip, word);
    if (!slip.best && !text_contains_folded(heading, word))
        return true;
    error_set(error, ERROR_INPUT,
              "the heading \"%s\" is unknown; write \"%s\", or something unlike it", heading, word);
    return table_blame(table, 0, error);
}

bool heading_is_percentage(const char *heading)
{
    static struct pattern percent = {.text =
                                         "(?<![0-9])(?<![0-9] )[%％]|\\b(percent(age)?|pct)\\b"};
    return pattern_matches(&percent, heading);
}

bool column_check_points(const struct table *table, int column, struct error *error)
{
    if (!heading_is_percentage(table_text(table, 0, column)))
        return true;
    error_set(error, ERROR_INPUT,
              "the column \"%s\" holds percentages; give points, under a heading that says so",
              table_text(table, 0, column));
    return table_blame(table, 0, error);
}

int column_of_zones(const struct table *table)
{
    static struct pattern zone = {
        .text = "^([a-z]+/[-+/\\w]+|(utc|gmt)([-+][0-9:]+)?|[-+][0-9]{2}:[0-9]{2})$"};
    for (int column = 0; column < table_width(table); column++) {
        size_t row = 1;
        while (row + 1 < table_height(table) && cell_is_blank(table_text(table, row, column)))
            row++;
        const char *text = row < table_height(table) ? table_text(table, row, column) : "";
        if (heading_is(table_text(table, 0, column), "time zone|zone|tz|utc offset|offset") ||
            (pattern_matches(&zone, text) && zone_check(text, &(struct error){0})))
            return column;
    }
    return -1;
}

struct date_rules row_date_rules(const struct table *table, size_t row, int zones,
                                 struct date_rules rules)
{
    if (!cell_is_blank(table_text(table, row, zones)))
        rules.zone = table_text(table, row, zones);
    return rules;
}

bool column_settle_dates(const struct table *table, int column, struct date_rules *rules,
                         struct error *error)
{
    const char *proof = "";
    rules->order = DATE_ORDER_UNKNOWN;
    for (size_t row = 1; row < table_height(table); row++) {
        const char *text = table_text(table, row, column);
        enum date_order order = date_order_of(text);
        if (order == DATE_ORDER_UNKNOWN || order == rules->order)
            continue;
        if (rules->order != DATE_ORDER_UNKNOWN) {
            error_set(error, ERROR_INPUT,
                      "\"%s\" and \"%s\" put day and month in opposite orders; write dates as "
                      "2026-03-14",
                      proof, text);
            return table_blame(table, row, error);
        }
        rules->order = order;
        proof = text;
    }
    return true;
}

bool cell_is_blank(const char *text)
{
    return !*text || strcmp(text, "-") == 0 || strcmp(text, "–") == 0 ||
           g_ascii_strcasecmp(text, "n/a") == 0;
}

bool id_check_intact(const char *id, struct error *error)
{
    static struct pattern rounded = {.text = "^[0-9]([.,][0-9]+)?[Ee]\\+[0-9]+$"};
    if (cell_is_blank(id))
        return error_input(error, "the row has no id");
    if (pattern_matches(&rounded, id))
        return error_input(error,
                           "a spreadsheet has turned an id into \"%s\"; format that column "
                           "as text, and fill it again",
                           id);
    return true;
}

bool number_parse(const char *text, double *value, struct error *error)
{
    static struct pattern doubtful = {.text = "^[-+]?[1-9][0-9]{0,2},[0-9]{3}$"};
    static struct pattern grouped = {.text = "^[1-9][0-9]{0,2}([, '][0-9]{3})+(\\.[0-9]+)?$"};
    static struct pattern grouped_by_points = {.text = "^[0-9]{1,3}([. ][0-9]{3})+,[0-9]+$"};
    g_autofree char *typed = text_fold(text);
    g_autofree char *folded = text_starts_with(typed, "−")
                                  ? g_strconcat("-", typed + strlen("−"), NULL)
                                  : g_strdup(typed);
    if (pattern_matches(&doubtful, folded))
        return error_input(error,
                           "the comma in \"%s\" could mark thousands or decimals; write the "
                           "number without it, or with a point",
                           text);
    const char *marks = pattern_matches(&grouped_by_points, folded) ? ". " : "";
    g_auto(GStrv) groups =
        g_strsplit_set(folded, pattern_matches(&grouped, folded) ? ", '" : marks, -1);
    g_autofree char *plain = g_strdelimit(g_strjoinv("", groups), ",", '.');
    char *end = NULL;
    *value = g_ascii_strtod(plain, &end);
    if (end == plain || *end || !isfinite(*value) || strchr(plain, 'x'))
        return error_input(error, "\"%s\" is not a number", text);
    return true;
}

bool yes_no_parse(const char *text, bool *value, struct error *error)
{
    *value = strcmp(text, "1.0") == 0 || strcmp(text, "✓") == 0 ||
             (!strchr(text, '-') &&
              heading_is(text, "yes|y|true|1|x|ex|excused|oui|vrai|ja|wahr|sí|si|verdadero|예|네"));
    if (*value || cell_is_blank(text) ||
        heading_is(text, "no|n|false|0|0.0|non|faux|nein|falsch|falso|아니오|아니요"))
        return true;
    return error_input(error, "\"%s\" is neither yes nor no", text);
}
