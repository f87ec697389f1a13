#include "grader/base/pattern.h"

static const GRegex *pattern_compiled(struct pattern *pattern)
{
    if (!pattern->compiled)
        pattern->compiled = g_regex_new(pattern->text, G_REGEX_CASELESS, 0, NULL);
    return pattern->compiled;
}

bool pattern_matches(struct pattern *pattern, const char *subject)
{
    return g_regex_match(pattern_compiled(pattern), subject, 0, NULL);
}

GMatchInfo *pattern_match(struct pattern *pattern, const char *subject)
{
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(pattern_compiled(pattern), subject, 0, &match) ? g_steal_pointer(&match)
                                                                        : NULL;
}

char *pattern_remove(struct pattern *pattern, const char *subject)
{
    char *rest = g_regex_replace_literal(pattern_compiled(pattern), subject, -1, 0, "", 0, NULL);
    return rest ? rest : g_strdup(subject);
}

char **pattern_split(struct pattern *pattern, const char *subject)
{
    return g_regex_split(pattern_compiled(pattern), subject, 0);
}

char *match_group(const GMatchInfo *match, const char *name)
{
    char *text = g_match_info_fetch_named(match, name);
    return text ? text : g_strdup("");
}
