/* A regular expression that ignores letter case and is compiled at its first use. Declare it
 * static: `static struct pattern zip = {.text = "\\.zip$"};`. Subjects must be valid UTF-8. */
#pragma once

#include <glib.h>
#include <stdbool.h>

struct pattern {
    const char *text;
    GRegex *compiled;
};

bool pattern_matches(struct pattern *pattern, const char *subject);

/* The first match, or NULL. Free it with g_match_info_unref, before the subject. */
GMatchInfo *pattern_match(struct pattern *pattern, const char *subject);

/* The subject without its matches. Free it with g_free. */
char *pattern_remove(struct pattern *pattern, const char *subject);

/* The pieces between the matches. The pattern must capture no group. Free them with g_strfreev. */
char **pattern_split(struct pattern *pattern, const char *subject);

/* What a named group matched, or "". Free it with g_free. */
char *match_group(const GMatchInfo *match, const char *name);
