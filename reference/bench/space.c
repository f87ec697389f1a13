#include "reference/bench/space.h"

#include "harness/base/text.h"

#include <glib.h>
#include <limits.h>
#include <string.h>

/* The groups are the name, the value and the choices. */
#define KNOB_PATTERN "^#define +(\\w+) +(\\S+) +/[*/] *tune:([^*\\n]*)"

static bool choices_read(const char *text, struct knob *knob, struct error *error)
{
    GStrv words = g_strsplit_set(text, " ,\t\r", -1);
    bool ok = true;
    for (GStrv word = words; ok && *word; word++)
        if (**word)
            ok = knob->choice_count < CHOICES_MOST &&
                 text_to_long(*word, INT_MIN, INT_MAX, &knob->choices[knob->choice_count++]);
    g_strfreev(words);
    return (ok && knob->choice_count > 0) ||
           error_input(error, "%s needs 1 to %d whole numbers after \"tune:\"", knob->name,
                       CHOICES_MOST);
}

static bool knob_add(const GMatchInfo *match, struct space *space, struct error *error)
{
    if (space->knob_count == KNOBS_MOST)
        return error_input(error, "more than %d parameters to tune", KNOBS_MOST);
    struct knob *knob = &space->knobs[space->knob_count++];
    char *name = g_match_info_fetch(match, 1), *choices = g_match_info_fetch(match, 3);
    int start, end;
    g_match_info_fetch_pos(match, 2, &start, &end);
    knob->start = (size_t)start;
    knob->end = (size_t)end;
    text_copy(knob->name, sizeof knob->name, name);
    const bool ok = choices_read(choices, knob, error);
    g_free(choices);
    g_free(name);
    space->setting_count *= knob->choice_count;
    return ok && (space->setting_count <= SETTINGS_MOST ||
                  error_input(error, "more than %d settings to try", SETTINGS_MOST));
}

bool space_read(const char *source, struct space *space, struct error *error)
{
    *space = (struct space){.source = source, .setting_count = 1};
    GRegex *pattern = g_regex_new(KNOB_PATTERN, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    GMatchInfo *match;
    bool ok = true;
    for (g_regex_match(pattern, source, 0, &match); ok && g_match_info_matches(match);
         g_match_info_next(match, NULL))
        ok = knob_add(match, space, error);
    g_match_info_free(match);
    g_regex_unref(pattern);
    return ok && (space->knob_count > 0 ||
                  error_input(error, "nothing to tune: mark a parameter like this: "
                                     "#define TILE 32 /* tune: 8 16 32 */"));
}

/* A setting's number has one digit for each parameter, the first being the lowest. */
static long knob_value(const struct space *space, size_t knob, size_t setting)
{
    for (size_t i = 0; i < knob; i++)
        setting /= space->knobs[i].choice_count;
    return space->knobs[knob].choices[setting % space->knobs[knob].choice_count];
}

void space_write_source(const struct space *space, size_t setting, struct buffer *out)
{
    size_t copied = 0;
    for (size_t i = 0; i < space->knob_count; i++) {
        buffer_append(out, space->source + copied, space->knobs[i].start - copied);
        buffer_printf(out, "%ld", knob_value(space, i, setting));
        copied = space->knobs[i].end;
    }
    buffer_add(out, space->source + copied);
}

void space_describe(const struct space *space, size_t setting, struct buffer *out)
{
    for (size_t i = 0; i < space->knob_count; i++)
        buffer_printf(out, "%s%s=%ld", i ? " " : "", space->knobs[i].name,
                      knob_value(space, i, setting));
}
