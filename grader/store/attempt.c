#include "grader/store/attempt.h"

#include <glib.h>
#include <stdarg.h>

struct attempt *attempt_new(enum site site, const char *id)
{
    struct attempt *attempt = g_new(struct attempt, 1);
    *attempt = (struct attempt){.site = site,
                                .id = g_strdup(id),
                                .name = g_strdup(""),
                                .origin = g_strdup(""),
                                .time = TIME_NONE,
                                .state = ATTEMPT_EMPTY,
                                .problem = g_strdup(""),
                                .notes = g_strdup(""),
                                .attachment = {.time = TIME_NONE, .reason = g_strdup("")}};
    return attempt;
}

void attempt_free(void *pointer)
{
    struct attempt *attempt = pointer;
    if (!attempt)
        return;
    g_free(attempt->id);
    g_free(attempt->name);
    g_free(attempt->origin);
    g_free(attempt->clock);
    g_free(attempt->problem);
    g_free(attempt->notes);
    g_free(attempt->attachment.reason);
    g_free(attempt);
}

void attempt_text_set(char **text, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    char *line = g_strdup_vprintf(format, values);
    va_end(values);
    text_make_safe_line(line);
    g_free(*text);
    *text = line;
}

void attempt_note(struct attempt *attempt, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    g_autofree char *line = g_strdup_vprintf(format, values);
    va_end(values);
    text_make_safe_line(line);
    g_autofree char *earlier = attempt->notes;
    attempt->notes = g_strconcat(earlier, line, "\n", NULL);
}

struct hash attempt_source(const struct attempt *attempt)
{
    return attempt->attachment.source.text[0] ? attempt->attachment.source : attempt->source;
}
