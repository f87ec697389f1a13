#include "grader/sheet/date.h"

#include "grader/base/pattern.h"
#include "grader/sheet/date_text.h"
#include "grader/sheet/site.h"

#include <glib.h>
#include <math.h>
#include <string.h>

#define DATE_LONGEST 100
#define SERIAL_OF_1970 25569 /* spreadsheets count days from the end of 1899 */
#define YEAR_FIRST 1990
#define YEAR_LAST 2099

static GTimeZone *zone_load(const char *zone)
{
    static struct pattern usual = {
        .text = "^([-+](0[0-9]|1[0-4])(:?[0-5][0-9])?|[a-z_]+(/[-+\\w]+)*)$"};
    /* People mean east by "UTC+9", which POSIX would read as west. */
    bool prefixed =
        g_ascii_strncasecmp(zone, "UTC", 3) == 0 || g_ascii_strncasecmp(zone, "GMT", 3) == 0;
    const char *name = prefixed ? zone + 3 : zone;
    if (!*name)
        return g_time_zone_new_utc();
    bool one_digit = strchr("+-", *name) && g_ascii_isdigit(name[1]) && !g_ascii_isdigit(name[2]);
    g_autofree char *spelled =
        one_digit ? g_strdup_printf("%c0%s", *name, name + 1) : g_strdup(name);
    bool is_name = g_str_is_ascii(spelled) && pattern_matches(&usual, spelled);
    return is_name ? g_time_zone_new_identifier(spelled) : NULL;
}

/* A zone is kept for good, since loading it works out centuries of summer time. */
static GTimeZone *zone_open(const char *zone, struct error *error)
{
    static GHashTable *kept;
    if (!kept)
        kept = g_hash_table_new(g_str_hash, g_str_equal);
    GTimeZone *opened = g_hash_table_lookup(kept, zone);
    if (!opened && (opened = zone_load(zone)))
        g_hash_table_insert(kept, g_strdup(zone), opened);
    if (!opened)
        error_set(
            error, ERROR_INPUT,
            "the time zone \"%s\" is unknown; write one such as \"Europe/Paris\" or \"+09:00\"",
            zone);
    return opened;
}

bool zone_check(const char *zone, struct error *error)
{
    return zone_open(zone, error) != NULL;
}

/* Reads a spreadsheet's day number, which is wall-clock time, or a count since 1970, which is not.
 */
static bool count_read(char *text, struct date_text *date)
{
    if (strspn(text, "0123456789.,") != strlen(text))
        return false;
    g_autofree char *pointed = g_strdelimit(g_strdup(text), ",", '.');
    char *end = NULL;
    double count = g_ascii_strtod(pointed, &end);
    size_t digits = strspn(text, "0123456789");
    bool is_serial = digits == 5;
    if (*end || (!is_serial && digits != 10 && digits != 13))
        return false;
    double seconds = is_serial ? round((count - SERIAL_OF_1970) * DAY_SECONDS) : count;
    g_autoptr(GDateTime) utc =
        g_date_time_new_from_unix_utc((gint64)(digits == 13 ? seconds / 1000 : seconds));
    if (!utc)
        return false;
    *date = (struct date_text){.has_clock = !is_serial || count != floor(count),
                               .hour = g_date_time_get_hour(utc),
                               .minute = g_date_time_get_minute(utc),
                               .second = g_date_time_get_second(utc),
                               .has_offset = !is_serial};
    g_date_time_get_ymd(utc, &date->year, &date->month, &date->day);
    return true;
}

static bool date_read(const char *text, struct date_text *date)
{
    if (strlen(text) > DATE_LONGEST)
        return false;
    g_autofree char *folded = text_fold(text);
    return count_read(folded, date) || date_text_read(folded, date);
}

static enum date_order order_proved(const struct date_text *date)
{
    if (!date->order_unknown || (date->day > 12) == (date->month > 12))
        return DATE_ORDER_UNKNOWN;
    return date->day > 12 ? DATE_DAY_FIRST : DATE_MONTH_FIRST;
}

enum date_order date_order_of(const char *text)
{
    struct date_text date;
    return date_read(text, &date) ? order_proved(&date) : DATE_ORDER_UNKNOWN;
}

static bool order_settle(struct date_text *date, enum date_order order, struct error *error)
{
    if (date->year_unknown)
        return error_input(error, "could begin with the day or the year; write it as 2026-03-14");
    if (order_proved(date) != DATE_ORDER_UNKNOWN)
        order = order_proved(date);
    int first = date->day;
    int second = date->month;
    if (!date->order_unknown || first == second)
        return true;
    if (order == DATE_ORDER_UNKNOWN && first <= 12)
        return error_input(error, "could be %d-%02d-%02d or %d-%02d-%02d; write the one you mean",
                           date->year, second, first, date->year, first, second);
    if (order == DATE_MONTH_FIRST) {
        date->month = first;
        date->day = second;
    }
    return true;
}

static bool clock_settle(struct date_text *date, bool deadline, struct error *error)
{
    if (!date->has_clock && !deadline)
        return error_input(error, "has no time of day; write it as 2026-03-14 23:59");
    if (!date->has_clock || (date->hour == 24 && date->minute == 0 && date->second == 0)) {
        date->hour = 23;
        date->minute = date->second = 59;
    }
    return true;
}

static bool moment_compute(const struct date_text *date, const char *zone_name, int64_t *moment,
                           struct error *error)
{
    GTimeZone *zone = zone_open(date->has_offset ? "" : zone_name, error);
    if (!zone)
        return false;
    g_autoptr(GDateTime) time = g_date_time_new(zone, date->year, date->month, date->day,
                                                date->hour, date->minute, date->second);
    if (!time || date->year < YEAR_FIRST || date->year > YEAR_LAST)
        return error_input(error, "is no day and time from %d to %d", YEAR_FIRST, YEAR_LAST);
    /* An abbreviation can mean several zones, so it is believed only where it agrees. */
    if (*date->abbreviation &&
        g_ascii_strcasecmp(date->abbreviation, g_date_time_get_timezone_abbreviation(time)) != 0)
        return error_input(error,
                           "has the unknown word \"%s\"; write it as 2026-03-14 23:59, with an "
                           "offset such as -08:00 if it is not in the assignment's time zone",
                           date->abbreviation);
    *moment = g_date_time_to_unix(time) - date->offset_seconds;
    return true;
}

bool date_parse(const char *text, const struct date_rules *rules, int64_t *moment,
                struct error *error)
{
    struct date_text date;
    if (!date_read(text, &date))
        return error_input(error, "\"%.100s\" is not a date; write it as 2026-03-14 23:59", text);
    if (order_settle(&date, rules->order, error) && clock_settle(&date, rules->deadline, error) &&
        moment_compute(&date, rules->zone, moment, error))
        return true;
    return error_context(error, "\"%s\"", text);
}

bool date_parse_deadline(const char *text, const char *zone, int64_t *moment, struct error *error)
{
    *moment = TIME_NONE;
    return !*text ||
           date_parse(text, &(struct date_rules){.zone = zone, .deadline = true}, moment, error);
}

static GTimeZone *zone_or_utc(const char *zone)
{
    struct error ignored; /* zone_check has reported it */
    GTimeZone *opened = zone_open(zone, &ignored);
    return opened ? opened : zone_open("", &ignored);
}

int64_t date_to_wall(int64_t moment, const char *zone)
{
    GTimeZone *opened = zone_or_utc(zone);
    int interval = g_time_zone_find_interval(opened, G_TIME_TYPE_UNIVERSAL, moment);
    return moment + g_time_zone_get_offset(opened, interval);
}

int64_t date_from_wall(int64_t wall, const char *zone)
{
    GTimeZone *opened = zone_or_utc(zone);
    gint64 existing = wall;
    int interval = g_time_zone_adjust_time(opened, G_TIME_TYPE_STANDARD, &existing);
    return existing - g_time_zone_get_offset(opened, interval);
}

int64_t date_of_clock(const char *clock, const char *zone)
{
    g_autoptr(GDateTime) wall = g_date_time_new_from_iso8601(clock, zone_or_utc(""));
    int year = wall ? g_date_time_get_year(wall) : 0;
    return year >= YEAR_FIRST && year <= YEAR_LAST ? date_from_wall(g_date_time_to_unix(wall), zone)
                                                   : TIME_NONE;
}

struct short_text date_shown(int64_t moment, const char *zone)
{
    struct short_text shown = {""};
    GTimeZone *opened = zone_or_utc(zone);
    g_autoptr(GDateTime) utc = moment == TIME_NONE ? NULL : g_date_time_new_from_unix_utc(moment);
    g_autoptr(GDateTime) local = utc ? g_date_time_to_timezone(utc, opened) : NULL;
    g_autofree char *text =
        utc ? g_date_time_format(local ? local : utc, "%Y-%m-%d %H:%M:%S %:z") : NULL;
    text_copy(shown.text, sizeof shown.text, text ? text : "");
    return shown;
}
