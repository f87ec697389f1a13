#include "grader/measure/baseline_edit.h"

#include <glib.h>
#include <string.h>

#define SPACES " \t\r\n"

/* The text from `start` to `end` gives way to `before`, the baseline and `after`. */
struct place {
    const char *start, *end;
    const char *before, *after;
};

static const char *spaces_skip(const char *text)
{
    return text + strspn(text, SPACES);
}

/* Says whether the value at `*at`, or its member `key` if that is not NULL, is this string, and
 * moves past it. The text is known to be valid, so a failure is for lack of memory. */
static bool value_pass(const char **at, const char *key, const char *wanted)
{
    cJSON *value = cJSON_ParseWithOpts(*at, at, false);
    if (!value)
        g_error("out of memory");
    const char *text =
        cJSON_GetStringValue(key ? cJSON_GetObjectItemCaseSensitive(value, key) : value);
    bool found = text && strcmp(text, wanted) == 0;
    cJSON_Delete(value);
    return found;
}

static struct place place_in_list(const char *list, const char *device)
{
    const char *at = spaces_skip(list + 1);
    if (*at == ']')
        return (struct place){list + 1, at, "\n    ", "\n  "};
    for (;; at = spaces_skip(spaces_skip(at) + 1)) {
        const char *start = at;
        if (value_pass(&at, "device", device))
            return (struct place){start, at, "", ""};
        if (*spaces_skip(at) == ']')
            return (struct place){at, at, ",\n    ", ""};
    }
}

static struct place place_find(const char *text, const char *device)
{
    for (const char *at = strchr(text, '{') + 1;; at = spaces_skip(at) + 1) {
        bool wanted = value_pass(&at, NULL, "baselines");
        const char *value = at = spaces_skip(spaces_skip(at) + 1);
        if (wanted && *value == '[')
            return place_in_list(value, device);
        value_pass(&at, NULL, "");
        if (wanted)
            return (struct place){value, at, "[\n    ", "\n  ]"};
        if (*spaces_skip(at) == '}')
            return (struct place){at, at, ",\n  \"baselines\": [\n    ", "\n  ]"};
    }
}

static void quoted_append(GString *out, const char *key, const char *text)
{
    cJSON *json = cJSON_CreateString(text);
    char *quoted = cJSON_PrintUnformatted(json);
    if (!quoted)
        g_error("out of memory");
    g_string_append_printf(out, "\"%s\": %s", key, quoted);
    cJSON_free(quoted);
    cJSON_Delete(json);
}

/* A line for each speed and rung, as a person would lay it out. */
static void baseline_append(GString *out, const struct baseline *baseline)
{
    g_string_append(out, "{\n      ");
    quoted_append(out, "device", baseline->device);
    g_string_append(out, ",\n      \"speeds\": [");
    for (size_t i = 0; i < baseline->speed_count; i++)
        g_string_append_printf(out, "%s\n        {\"shape\": \"%s\", \"gflops\": %.5g}",
                               i ? "," : "", shape_spelled(baseline->speeds[i].shape).text,
                               baseline->speeds[i].gflops);
    g_string_append(out, "\n      ],\n      \"rungs\": [");
    for (size_t i = 0; i < baseline->rung_count; i++) {
        const struct rung *rung = &baseline->rungs[i];
        g_string_append(out, i ? ",\n        {" : "\n        {");
        quoted_append(out, "name", rung->name);
        g_string_append(out, ", ");
        quoted_append(out, "title", rung->title);
        g_string_append_printf(out, ", \"gflops\": %.5g,\n         ", rung->gflops);
        quoted_append(out, "idea", rung->idea);
        g_string_append(out, "}");
    }
    g_string_append(out, "\n      ]\n    }");
}

static bool assignment_text_check(const char *text, struct error *error)
{
    struct assignment assignment;
    const char *top = strchr(text, '{'); /* past any byte-order mark */
    cJSON *json = json_parse(top, strlen(top), error);
    bool ok = json && assignment_from_json(json, &assignment, error);
    cJSON_Delete(json);
    return ok;
}

bool baseline_edit(const char *text, const struct baseline *baseline, struct buffer *out,
                   struct error *error)
{
    if (!strchr(text, '{'))
        return error_input(error, "it is not an assignment");
    if (!assignment_text_check(text, error))
        return false;
    struct place place = place_find(text, baseline->device);
    g_autoptr(GString) added = g_string_new(place.before);
    baseline_append(added, baseline);
    g_string_append(added, place.after);
    if (strstr(text, "\r\n"))
        g_string_replace(added, "\n", "\r\n", 0);
    buffer_append(out, text, (size_t)(place.start - text));
    buffer_add(out, added->str);
    buffer_add(out, place.end);
    return buffer_check(out, error) && assignment_text_check(buffer_text(out), error);
}
