#include "reference/bench/space.h"

#include "harness/base/text.h"

#include <glib.h>
#include <limits.h>
#include <string.h>

/* The groups are the name, the value and the choices. */
#define PARAMETER_PATTERN "^#define +(\\w+) +(\\S+) +/[*/] *tune:([^*\\n]*)"

static bool choices_read(const char *text, struct tuned_parameter *parameter, struct error *error)
{
    GStrv words = g_strsplit_set(text, " ,\t\r", -1);
    bool ok = true;
    for (GStrv word = words; ok && *word; word++)
        if (**word)
            ok = parameter->choice_count < CHOICES_MOST &&
                 text_to_long(*word, INT_MIN, INT_MAX,
                              &parameter->choices[parameter->choice_count++]);
    g_strfreev(words);
    return (ok && parameter->choice_count > 0) ||
           error_input(error, "%s needs 1 to %d whole numbers after \"tune:\"", parameter->name,
                       CHOICES_MOST);
}

static bool parameter_add(const GMatchInfo *match, struct space *space, struct error *error)
{
    if (space->parameter_count == TUNED_MOST)
        return error_input(error, "more than %d parameters to tune", TUNED_MOST);
    struct tuned_parameter *parameter = &space->parameters[space->parameter_count++];
    char *name = g_match_info_fetch(match, 1), *choices = g_match_info_fetch(match, 3);
    int start, end;
    g_match_info_fetch_pos(match, 2, &start, &end);
    parameter->start = (size_t)start;
    parameter->end = (size_t)end;
    text_copy(parameter->name, sizeof parameter->name, name);
    const bool ok = choices_read(choices, parameter, error);
    g_free(choices);
    g_free(name);
    space->setting_count *= parameter->choice_count;
    return ok && (space->setting_count <= SETTINGS_MOST ||
                  error_input(error, "more than %d settings to try", SETTINGS_MOST));
}

bool space_read(const char *source, struct space *space, struct error *error)
{
    *space = (struct space){.source = source, .setting_count = 1};
    GRegex *pattern = g_regex_new(PARAMETER_PATTERN, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    GMatchInfo *match;
    bool ok = true;
    for (g_regex_match(pattern, source, 0, &match); ok && g_match_info_matches(match);
         g_match_info_next(match, NULL))
        ok = parameter_add(match, space, error);
    g_match_info_free(match);
    g_regex_unref(pattern);
    return ok && (space->parameter_count > 0 ||
                  error_input(error, "nothing to tune: mark a parameter like this: "
                                     "#define TILE 32 /* tune: 8 16 32 */"));
}

/* A setting's number has one digit for each parameter, the first being the lowest. */
static long parameter_value(const struct space *space, size_t parameter, size_t setting)
{
    for (size_t i = 0; i < parameter; i++)
        setting /= space->parameters[i].choice_count;
    return space->parameters[parameter]
        .choices[setting % space->parameters[parameter].choice_count];
}

void space_write_source(const struct space *space, size_t setting, struct buffer *out)
{
    size_t copied = 0;
    for (size_t i = 0; i < space->parameter_count; i++) {
        buffer_append(out, space->source + copied, space->parameters[i].start - copied);
        buffer_printf(out, "%ld", parameter_value(space, i, setting));
        copied = space->parameters[i].end;
    }
    buffer_add(out, space->source + copied);
}

void space_describe(const struct space *space, size_t setting, struct buffer *out)
{
    for (size_t i = 0; i < space->parameter_count; i++)
        buffer_printf(out, "%s%s=%ld", i ? " " : "", space->parameters[i].name,
                      parameter_value(space, i, setting));
}
