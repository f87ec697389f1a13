#include "grader/score/standings.h"

#include "grader/base/text_table.h"

#include <math.h>
#include <string.h>

#define IDS_NAMED_MOST 8

struct short_text rank_shown(int rank)
{
    struct short_text shown = {"-"};
    if (rank > 0)
        text_format(shown.text, sizeof shown.text, "%d", rank);
    return shown;
}

const char *verdict_shown(enum verdict verdict)
{
    return verdict == VERDICT_SYSTEM_ERROR ? "unmeasured" : verdict_names[verdict];
}

static void remark_add(GString *remarks, const char *remark)
{
    g_string_append_printf(remarks, "%s%s", remarks->len > 0 ? ", " : "", remark);
}

static void grade_add_row(struct text_table *table, const struct grade *grade)
{
    g_autoptr(GString) remarks = g_string_new("");
    if (grade->state == GRADE_EXCUSED)
        remark_add(remarks, "excused");
    if (!isnan(grade->override))
        remark_add(remarks, "overridden");
    if (grade->ranked && !hash_equal(grade->ranked->measurement->source, grade->source))
        remark_add(remarks, "ranked by another attempt");
    for (enum review_flag flag = 0; flag < REVIEW_COUNT; flag++)
        if (grade->review[flag])
            remark_add(remarks, review_texts[flag].name);
    text_table_add(table, "%s", rank_shown(grade->rank).text);
    text_table_add(table, "%s", grade->id);
    text_table_add(table, "%s", grade->name);
    text_table_add(table, "%s", grade->team);
    text_table_add(table, "%s", grade->section);
    text_table_add(table, "%s", points_shown(grade->score).text);
    text_table_add(table, "%s", verdict_shown(grade->verdict));
    text_table_add(table, "%s", speed_shown(grade->speed.gflops).text);
    if (isnan(grade->baseline_share))
        text_table_add(table, "%s", "");
    else
        text_table_add(table, "%.1f%%", grade->baseline_share * 100);
    text_table_add(table, "%s",
                   lateness_shown(&grade->late, grade->review[REVIEW_LATE_UNKNOWN]).text);
    text_table_add(table, "%s", remarks->str);
}

void standings_write(const struct gradebook *book, struct buffer *out)
{
    safe_printf(out, "%s on %s, out of %s\n\n", book->assignment.name,
                book->device.name[0] ? book->device.name : "no device yet",
                points_shown(book->maximum).text);
    struct text_table table = text_table_new("rllllrlrrll");
    text_table_add_headings(
        &table, "rank|id|name|team|section|score|verdict|GFLOP/s|of baseline|late|notes");
    for (size_t i = 0; i < book->count; i++)
        grade_add_row(&table, &book->grades[i]);
    text_table_finish(&table, out);
}

/* cJSON writes NAN as null. */
static bool grade_add_entry(cJSON *entries, const struct assignment *assignment,
                            const struct grade *grade)
{
    cJSON *entry = cJSON_CreateObject();
    bool ok = cJSON_AddItemToArray(entries, entry) &&
              cJSON_AddStringToObject(entry, "id", grade->id) &&
              cJSON_AddNumberToObject(entry, "rank", grade->rank > 0 ? (double)grade->rank : NAN) &&
              cJSON_AddNumberToObject(entry, "score", grade->score) &&
              cJSON_AddStringToObject(entry, "verdict", verdict_names[grade->verdict]) &&
              cJSON_AddNumberToObject(entry, "gflops", grade->speed.gflops) &&
              cJSON_AddNumberToObject(entry, "gflops_low", grade->speed.low) &&
              cJSON_AddNumberToObject(entry, "gflops_high", grade->speed.high) &&
              cJSON_AddNumberToObject(entry, "baseline_share", grade->baseline_share) &&
              cJSON_AddStringToObject(entry, "name", grade->name) &&
              cJSON_AddStringToObject(entry, "state", grade_state_names[grade->state]) &&
              cJSON_AddNumberToObject(entry, "late_days", grade->late.days) &&
              cJSON_AddNumberToObject(entry, "free_days_used", grade->late.free_days_used) &&
              cJSON_AddStringToObject(entry, "team", grade->team) &&
              cJSON_AddStringToObject(entry, "section", grade->section) &&
              cJSON_AddNumberToObject(entry, "adjust", grade->adjust);
    cJSON *parts = cJSON_AddObjectToObject(entry, "parts");
    for (size_t i = 0; i < assignment->part_count; i++)
        ok = ok && cJSON_AddNumberToObject(parts, assignment->parts[i].name, grade->marks[i]);
    cJSON *review = ok ? cJSON_AddArrayToObject(entry, "review") : NULL;
    for (enum review_flag flag = 0; review && flag < REVIEW_COUNT; flag++)
        if (grade->review[flag] &&
            !cJSON_AddItemToArray(review, cJSON_CreateString(review_texts[flag].name)))
            return false;
    return review != NULL;
}

bool standings_write_json(const struct gradebook *book, struct buffer *out, struct error *error)
{
    cJSON *json = cJSON_CreateObject();
    bool ok = cJSON_AddStringToObject(json, "format", "gemmgrade-ranking/1") &&
              cJSON_AddItemToObject(json, "device", fields_write(device_fields, &book->device)) &&
              cJSON_AddNumberToObject(json, "maximum", book->maximum);
    cJSON *entries = cJSON_AddArrayToObject(json, "entries");
    for (size_t i = 0; ok && i < book->count; i++)
        ok = grade_add_entry(entries, &book->assignment, &book->grades[i]);
    ok = json_print(ok && entries ? json : NULL, out, error);
    cJSON_Delete(json);
    return ok;
}

static void summary_write_flag(const struct gradebook *book, enum review_flag flag,
                               struct buffer *out)
{
    size_t count = 0;
    for (size_t i = 0; i < book->count; i++) {
        if (!book->grades[i].review[flag] || ++count > IDS_NAMED_MOST)
            continue;
        if (count == 1)
            buffer_printf(out, "To review (%s):", review_texts[flag].meaning);
        safe_printf(out, "%s %s", count > 1 ? "," : "", book->grades[i].id);
    }
    if (count > IDS_NAMED_MOST)
        buffer_printf(out, " and %zu more", count - IDS_NAMED_MOST);
    if (count > 0)
        buffer_add(out, "\n");
}

void standings_write_summary(const struct gradebook *book, struct buffer *out)
{
    size_t counts[VERDICT_COUNT] = {0};
    for (size_t i = 0; i < book->count; i++)
        counts[book->grades[i].verdict]++;
    buffer_printf(out, "%zu in the class", book->count);
    const char *separator = ":";
    for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        if (counts[verdict] > 0) {
            buffer_printf(out, "%s %zu %s", separator, counts[verdict], verdict_names[verdict]);
            separator = ",";
        }
    buffer_add(out, ".\n");
    for (enum review_flag flag = 0; flag < REVIEW_COUNT; flag++)
        summary_write_flag(book, flag, out);
}
