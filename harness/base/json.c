#include "harness/base/json.h"

#include "harness/base/file.h"
#include "harness/base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* What must be refused before cJSON sees it. */
static bool text_check(const char *text, size_t length, struct error *error)
{
    size_t valid = text_valid_prefix(text, length);
    if (valid < length)
        return error_input(error, "line %d is not UTF-8; save the file as UTF-8",
                           text_line_at(text, valid));
    int depth = 0;
    bool quoted = false;
    for (size_t i = 0; i < length; i++) {
        if (text[i] == '\0' || (length - i >= 6 && memcmp(text + i, "\\u0000", 6) == 0))
            return error_input(error, "line %d holds a NUL character", text_line_at(text, i));
        if (quoted && text[i] == '\\')
            i++;
        else if (text[i] == '"')
            quoted = !quoted;
        else if (!quoted)
            depth += (text[i] == '[' || text[i] == '{') - (text[i] == ']' || text[i] == '}');
        if (depth > JSON_DEEPEST)
            return error_input(error, "it is nested more than %d deep", JSON_DEEPEST);
    }
    return true;
}

static int keys_compare(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static bool keys_check(const cJSON *object, struct error *error)
{
    const char **keys = calloc((size_t)cJSON_GetArraySize(object) + 1, sizeof *keys);
    if (!keys)
        return error_memory(error);
    size_t count = 0;
    for (const cJSON *item = object->child; item; item = item->next)
        keys[count++] = item->string;
    qsort(keys, count, sizeof *keys, keys_compare);
    bool ok = true;
    for (size_t i = 1; ok && i < count; i++)
        if (keys_compare(&keys[i - 1], &keys[i]) == 0)
            ok = error_input(error, "the key \"%.60s\" appears twice", keys[i]);
    free(keys);
    return ok;
}

static bool tree_check(const cJSON *json, struct error *error)
{
    if (cJSON_IsNumber(json) && !isfinite(json->valuedouble))
        return error_input(error, "%.60s is too large", json->string ? json->string : "a number");
    if (cJSON_IsObject(json) && !keys_check(json, error))
        return false;
    for (const cJSON *item = json->child; item; item = item->next)
        if (!tree_check(item, error))
            return false;
    return true;
}

cJSON *json_parse(const char *text, size_t length, struct error *error)
{
    if (!text_check(text, length, error))
        return NULL;
    const char *end = text;
    cJSON *json = cJSON_ParseWithLengthOpts(text, length, &end, false);
    size_t at = (size_t)(end - text);
    while (json && at < length && strchr(" \t\r\n", text[at]))
        at++;
    if (!json || at < length)
        error_set(error, ERROR_INPUT,
                  "the JSON is broken at line %d (look for a missing or extra comma, quote or "
                  "bracket; JSON has no comments)",
                  text_line_at(text, at));
    else if (tree_check(json, error))
        return json;
    cJSON_Delete(json);
    return NULL;
}

cJSON *json_load(const char *path, size_t cap, struct error *error)
{
    struct buffer bytes = buffer_with_cap(cap);
    struct buffer text = buffer_with_cap(cap * 2);
    cJSON *json = NULL;
    if (file_read(path, &bytes, error)) {
        if (text_decode(buffer_text(&bytes), bytes.length, &text, error))
            json = json_parse(buffer_text(&text), text.length, error);
        if (!json)
            error_add_context(error, "%s", path);
    }
    buffer_free(&text);
    buffer_free(&bytes);
    return json;
}

bool json_print(const cJSON *json, struct buffer *out, struct error *error)
{
    char *text = json ? cJSON_Print(json) : NULL;
    if (!text)
        return error_memory(error);
    buffer_add(out, text);
    buffer_add(out, "\n");
    cJSON_free(text);
    return buffer_check(out, error);
}

bool json_save(const cJSON *json, const char *path, struct error *error)
{
    struct buffer text = buffer_with_cap(1024 * MIB);
    bool ok = json_print(json, &text, error) && file_replace(path, text.data, text.length, error);
    buffer_free(&text);
    return ok;
}

const char *json_member_text(const cJSON *object, const char *key)
{
    const char *text = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(object, key));
    return text ? text : "";
}

bool json_check_format(const cJSON *json, const char *name, int newest, struct error *error)
{
    const char *format = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(json, "format"));
    size_t length = strlen(name);
    long version;
    if (!format || !text_starts_with(format, name) || format[length] != '/' ||
        !text_to_long(format + length + 1, 1, 1000000, &version))
        return error_input(error, "\"format\" must be \"%s/%d\"", name, newest);
    if (version > newest)
        return error_input(error, "its format, %s, needs a newer gemmgrade", format);
    return true;
}
