#include "grader/sheet/date_text.h"

#include "grader/base/pattern.h"
#include "harness/base/text.h"

#include <string.h>

#define SHORT_YEAR_FIRST 20

/* English, French, German, Spanish, Portuguese, Italian, Dutch and Catalan, as Moodle spells them
 * out. */
static const char *const month_names[12] = {
    " january janvier januar enero janeiro gennaio januari gener ",
    " february février februar febrero fevereiro febbraio februari ",
    " march mars märz marzo março maart ",
    " april avril abril aprile ",
    " may mai mayo maio maggio mei maig ",
    " june juin juni junio junho giugno juny ",
    " july juillet juli julio julho luglio juliol ",
    " august août agosto augustus ",
    " september septembre septiembre setembro settembre setembre ",
    " october octobre oktober octubre outubro ottobre ",
    " november novembre noviembre novembro ",
    " december décembre dezember diciembre dezembro dicembre desembre ",
};

static const char filler_words[] =
    " t at on of st nd rd th er de del à um uhr 년 월 일 年 月 日 "
    "monday tuesday wednesday thursday friday saturday sunday mon tue tues wed thu thur thurs fri "
    "sat sun lundi mardi mercredi jeudi vendredi samedi dimanche montag dienstag mittwoch "
    "donnerstag freitag samstag sonntag lunes martes miércoles jueves viernes sábado domingo "
    "segunda terça quarta quinta sexta feira lunedì martedì mercoledì giovedì venerdì sabato "
    "domenica maandag dinsdag woensdag donderdag vrijdag zaterdag zondag "
    "월요일 화요일 수요일 목요일 금요일 토요일 일요일 화 수 목 금 토 "
    "月曜日 火曜日 水曜日 木曜日 金曜日 土曜日 日曜日 星期一 星期二 星期三 星期四 星期五 星期六 "
    "星期日 ";

static const char clock_pattern[] =
    "(?:(?<before>오전|오후|午前|午後|上午|下午) *)?(?<![0-9:])(?<hour>[0-9]{1,2})"
    "(?::(?<minute>[0-9]{2})(?::(?<second>[0-9]{2})(?:[.,][0-9]+)?)?|(?= *[ap]\\.? "
    "?m\\b))(?![0-9:])"
    "(?: *(?<after>[ap])\\.? ?m\\b\\.?)? *(?<utc>(?:z|utc|gmt)\\b)?"
    " *(?:(?<sign>[-+−])(?<hours>1[0-4]|0?[0-9])(?::?(?<minutes>[0-5][0-9]))?(?![0-9]))?";

static int group_number(const GMatchInfo *match, const char *name)
{
    g_autofree char *digits = match_group(match, name);
    return (int)g_ascii_strtoll(digits, NULL, 10);
}

/* Whether the group matched, and is one of `choices`. */
static bool group_in(const GMatchInfo *match, const char *name, const char *choices)
{
    g_autofree char *text = match_group(match, name);
    return *text && strstr(choices, text);
}

static bool clock_read(const GMatchInfo *match, struct date_text *date)
{
    date->has_clock = true;
    date->hour = group_number(match, "hour");
    date->minute = group_number(match, "minute");
    date->second = group_number(match, "second");
    date->has_offset = group_in(match, "utc", "z utc gmt") || group_in(match, "sign", "+-−");
    date->offset_seconds = (group_number(match, "hours") * 60 + group_number(match, "minutes")) *
                           (group_in(match, "sign", "+") ? 60 : -60);
    bool morning = group_in(match, "after", "a") || group_in(match, "before", "오전 午前 上午");
    bool evening = group_in(match, "after", "p") || group_in(match, "before", "오후 午後 下午");
    if (morning && (evening || date->hour > 12))
        return false;
    if ((morning || evening) && date->hour <= 12)
        date->hour = date->hour % 12 + (evening ? 12 : 0);
    return true;
}

/* Reads the time of day, if there is one, and blanks it out of `text`. */
static bool clock_take(char *text, struct date_text *date)
{
    static struct pattern clock = {.text = clock_pattern};
    g_autoptr(GMatchInfo) match = pattern_match(&clock, text);
    int start = 0;
    int end = 0;
    if (!match || !g_match_info_fetch_pos(match, 0, &start, &end))
        return true;
    bool ok = clock_read(match, date);
    memset(text + start, ' ', (size_t)(end - start));
    return ok;
}

struct calendar_words {
    int numbers[3];
    size_t digits[3];
    size_t count;
    int month; /* if it is named, else 0 */
};

/* 0 unless the word begins the name of just one month. */
static int month_named(const char *word)
{
    g_autofree char *start = g_strconcat(" ", word, NULL);
    int month = 0;
    for (int i = 0; strlen(word) >= 3 && i < 12; i++) {
        if (strstr(month_names[i], start) && month != 0)
            return 0;
        if (strstr(month_names[i], start))
            month = i + 1;
    }
    return month;
}

static bool word_read(const char *word, struct calendar_words *words, struct date_text *date)
{
    g_autofree char *whole = g_strconcat(" ", word, " ", NULL);
    if (strstr(filler_words, whole))
        return true;
    int month = month_named(word);
    if (month != 0 && words->month == 0) {
        words->month = month;
        return true;
    }
    return !*date->abbreviation && text_copy(date->abbreviation, sizeof date->abbreviation, word);
}

static bool words_read(const char *at, struct calendar_words *words, struct date_text *date)
{
    while (*(at += strspn(at, " ,./-()"))) {
        size_t digits = strspn(at, "0123456789");
        const char *end = at + digits;
        while (digits == 0 && g_unichar_isalpha(g_utf8_get_char(end)))
            end = g_utf8_next_char(end);
        g_autofree char *word = g_strndup(at, (size_t)(end - at));
        if (end == at || digits > 4 || (digits > 0 && words->count == COUNT_OF(words->numbers)))
            return false;
        if (digits > 0) {
            words->digits[words->count] = digits;
            words->numbers[words->count++] = (int)g_ascii_strtoll(word, NULL, 10);
        } else if (!word_read(word, words, date)) {
            return false;
        }
        at = end;
    }
    return words->count == (words->month != 0 ? 2 : 3);
}

/* In any language, the day's name stands first before a comma, or in brackets. */
static char *weekday_drop(const char *text)
{
    static struct pattern bracketed = {.text = "\\([^ -~]+\\)|\\bd['’]"};
    static struct pattern leading = {.text = "^(?<word>\\p{L}+)[-\\p{L}]*\\.?,"};
    g_autofree char *rest = pattern_remove(&bracketed, text);
    g_autoptr(GMatchInfo) match = pattern_match(&leading, rest);
    g_autofree char *word = match ? match_group(match, "word") : NULL;
    return word && month_named(word) == 0 ? pattern_remove(&leading, rest) : g_strdup(rest);
}

bool date_text_read(const char *text, struct date_text *date)
{
    static struct pattern east_asian = {.text = "년|年|오전|오후|午前|午後|上午|下午"};
    *date = (struct date_text){0};
    g_autofree char *rest = weekday_drop(text);
    struct calendar_words words = {0};
    if (!clock_take(rest, date) || !words_read(rest, &words, date))
        return false;
    size_t last = words.count - 1;
    bool year_first =
        words.digits[0] == 4 || (words.digits[last] != 4 && pattern_matches(&east_asian, text));
    size_t year = year_first ? 0 : last;
    date->year = words.numbers[year] + (words.digits[year] == 2 ? 2000 : 0);
    date->day = words.numbers[year_first ? last : 0];
    date->month = words.month != 0 ? words.month : words.numbers[1];
    date->order_unknown = !year_first && words.month == 0;
    /* 25/03/26 is how spreadsheets write 2026, but 26/03/14 is no way to write 2014. */
    date->year_unknown = date->order_unknown && words.digits[last] != 4 &&
                         date->day >= SHORT_YEAR_FIRST &&
                         (words.numbers[last] < SHORT_YEAR_FIRST || strchr(rest, '-'));
    return true;
}
