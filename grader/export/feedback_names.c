#include "grader/export/feedback_names.h"

#include "grader/base/pattern.h"

#include <string.h>

#define WORD_SIZE 100

/* Keeps letters, digits and, after the first character, those in `allowed`. */
static char *word_make_safe(const char *text, const char *allowed)
{
    char cut[WORD_SIZE];
    text_copy(cut, sizeof cut, text);
    text_make_safe_line(cut);
    GString *safe = g_string_new(NULL);
    for (const char *at = cut; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (g_unichar_isalnum(character) || (safe->len > 0 && strchr(allowed, *at)))
            g_string_append_unichar(safe, character);
        else if (safe->len > 0)
            g_string_append_c(safe, '-');
    }
    if (safe->len == 0)
        g_string_append(safe, "student");
    return g_string_free(safe, FALSE);
}

char *feedback_own_name(const struct grade *grade)
{
    static struct pattern windows_device = {.text = "^(con|prn|aux|nul|com[0-9]|lpt[0-9])(\\.|$)"};
    g_autofree char *id = word_make_safe(grade->id, "._@");
    return g_strconcat(pattern_matches(&windows_device, id) ? "student-" : "", id, ".txt", NULL);
}

static char *moodle_name(const char *name, const char *number)
{
    g_autofree char *safe_name = word_make_safe(name, " ");
    g_autofree char *safe_number = word_make_safe(number, "");
    return g_strdup_printf("%s_%s_assignsubmission_file_feedback.txt", safe_name, safe_number);
}

/* Canvas takes the two words after a leading "anon", and else the first two numbers that stand
 * between underscores. */
static char *canvas_name(const char *label, const char *id, const char *origin)
{
    g_autofree char *safe_id = word_make_safe(id, "");
    g_autofree char *text =
        g_strdup_printf("(^|/)((?<anonymous>(late_)?anon)|[^/]*?)_%s_(?<upload>[0-9]{1,20})_"
                        "([^/]*?\\.(?<ending>zip|7z|tgz|tar|tar(-[0-9]+)?\\.(gz|bz2|xz))(/|$))?",
                        safe_id);
    g_autoptr(GRegex) regex = g_regex_new(text, G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!regex || !g_regex_match(regex, origin, 0, &match))
        return NULL;
    static struct pattern copy_number = {.text = "-[0-9]+"};
    g_autofree char *anonymous = match_group(match, "anonymous");
    g_autofree char *upload = match_group(match, "upload");
    g_autofree char *typed = match_group(match, "ending");
    g_autofree char *plain = pattern_remove(&copy_number, typed);
    g_autofree char *ending = g_ascii_strdown(*plain ? plain : "txt", -1);
    g_autofree char *safe_label = word_make_safe(label, ".@");
    g_autofree char *start =
        *anonymous ? g_strdup("anon") : g_strconcat("feedback-", safe_label, NULL);
    return g_strdup_printf("%s_%s_%s_report.%s", start, safe_id, upload, ending);
}

struct site_feedback feedback_site_name(const struct grade *grade, const struct attempt *attempt)
{
    if (attempt && attempt->site == SITE_MOODLE && *grade->site_team)
        return (struct site_feedback){moodle_name(attempt->name, attempt->id), true};
    if (grade->site == SITE_MOODLE && *grade->site_id)
        return (struct site_feedback){moodle_name(grade->name, grade->site_id), false};
    if (!attempt || attempt->site != SITE_CANVAS)
        return (struct site_feedback){0};
    bool is_shared = *grade->team != '\0';
    const char *id = is_shared ? attempt->id : grade->site_id;
    return (struct site_feedback){
        canvas_name(is_shared ? grade->team : grade->id, id, attempt->origin), is_shared};
}
