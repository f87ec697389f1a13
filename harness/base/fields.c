#include "harness/base/fields.h"

#include "harness/base/text.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define KEY_PATH_SIZE 160

struct field_reader {
    enum unknown_keys unknown;
    struct error *error;
};

static bool object_read(const struct field_reader *reader, const char *path, const cJSON *object,
                        const struct field *fields, char *target);

static bool field_read(const struct field_reader *reader, const char *path, const cJSON *json,
                       const struct field *field, char *target);

static bool number_read(const cJSON *json, const struct field *field, void *member,
                        struct error *error)
{
    bool ranged = field->low != 0 || field->high != 0;
    double value = cJSON_GetNumberValue(json);
    if (!cJSON_IsNumber(json))
        return error_input(error, "must be a number, without quotes");
    if (ranged && (value < field->low || value > field->high))
        return error_input(error, "must be from %.10g to %.10g", field->low, field->high);
    if (field->type == FIELD_NUMBER)
        *(double *)member = value;
    else if (value != floor(value) || fabs(value) > INT_MAX)
        return error_input(error, "must be a whole number");
    else
        *(int *)member = (int)value;
    return true;
}

static bool choice_read(const char *text, const struct field *field, int *member,
                        struct error *error)
{
    char known[512] = "";
    for (int i = 0; field->choices[i]; i++) {
        if (strcasecmp(text, field->choices[i]) == 0) {
            *member = i;
            return true;
        }
        text_join(known, sizeof known, ", ", field->choices[i]);
    }
    return error_input(error, "\"%.60s\" is not one of %s", text, known);
}

static bool scalar_read(const cJSON *json, const struct field *field, void *member,
                        struct error *error)
{
    if (field->type == FIELD_INT || field->type == FIELD_NUMBER)
        return number_read(json, field, member, error);
    if (field->type == FIELD_BOOL) {
        *(bool *)member = cJSON_IsTrue(json);
        return cJSON_IsBool(json) || error_input(error, "must be true or false, without quotes");
    }
    const char *text = cJSON_GetStringValue(json);
    if (!text)
        return error_input(error, "must be text in quotes");
    if (field->type == FIELD_CHOICE)
        return choice_read(text, field, member, error);
    if (field->type == FIELD_PARSED)
        return field->parse(text, member, error);
    if (field->type == FIELD_LONG_TEXT)
        return (*(char **)member = strdup(text)) != NULL || error_memory(error);
    return text_copy(member, field->size, text) ||
           error_input(error, "is longer than %zu bytes", field->size - 1);
}

static bool list_read(const struct field_reader *reader, const char *path, const cJSON *list,
                      const struct field *field, char *target)
{
    size_t *count = (size_t *)(void *)(target + field->count_offset);
    size_t most = field->size / field->item_size;
    bool is_map = field->type == FIELD_MAP;
    if (is_map ? !cJSON_IsObject(list) : !cJSON_IsArray(list))
        return error_input(reader->error, "%s: must be %s", path,
                           is_map ? "an object in { }" : "a list in [ ]");
    *count = 0;
    for (const cJSON *item = list->child; item; item = item->next) {
        if (*count == most)
            return error_input(reader->error, "%s: has more than %zu entries", path, most);
        char item_path[KEY_PATH_SIZE];
        if (is_map)
            text_format(item_path, sizeof item_path, "%s.%s", path, item->string);
        else
            text_format(item_path, sizeof item_path, "%s[%zu]", path, *count);
        char *slot = target + field->offset + (*count)++ * field->item_size;
        if (is_map && !text_copy(slot, field->name_size, item->string))
            return error_input(reader->error, "%s: the name is longer than %zu bytes", item_path,
                               field->name_size - 1);
        const struct field choice = {
            .type = FIELD_CHOICE, .choices = field->choices, .required = true};
        if (field->choices ? !field_read(reader, item_path, item, &choice, slot)
                           : !object_read(reader, item_path, item, field->fields, slot))
            return false;
    }
    return true;
}

static bool key_is_known(const char *path, const char *key, const struct field *fields,
                         struct error *error)
{
    struct suggestion suggestion = {.typed = key};
    for (; fields->key; fields++) {
        if (strcmp(fields->key, key) == 0)
            return true;
        suggestion_offer(&suggestion, fields->key);
    }
    const char *dot = *path ? "." : "";
    if (suggestion.best)
        return error_input(error, "unknown key \"%s%s%.60s\"; did you mean \"%s\"?", path, dot, key,
                           suggestion.best);
    return error_input(error, "unknown key \"%s%s%.60s\"", path, dot, key);
}

static bool field_read(const struct field_reader *reader, const char *path, const cJSON *json,
                       const struct field *field, char *target)
{
    void *member = target + field->offset;
    if (!json || cJSON_IsNull(json)) {
        if (json && field->type == FIELD_NUMBER && reader->unknown == UNKNOWN_KEYS_IGNORED)
            *(double *)member = NAN;
        return !field->required || error_input(reader->error, "%s: is missing", path);
    }
    if (field->type == FIELD_OBJECT)
        return object_read(reader, path, json, field->fields, member);
    if (field->type == FIELD_LIST || field->type == FIELD_MAP)
        return list_read(reader, path, json, field, target);
    return scalar_read(json, field, member, reader->error) ||
           error_context(reader->error, "%s", path);
}

static bool object_read(const struct field_reader *reader, const char *path, const cJSON *object,
                        const struct field *fields, char *target)
{
    if (!cJSON_IsObject(object))
        return error_input(reader->error, "%s: must be an object in { }", *path ? path : "the top");
    if (reader->unknown == UNKNOWN_KEYS_REFUSED)
        for (const cJSON *item = object->child; item; item = item->next)
            if (!key_is_known(path, item->string, fields, reader->error))
                return false;
    for (const struct field *field = fields; field->key; field++) {
        char field_path[KEY_PATH_SIZE];
        text_format(field_path, sizeof field_path, "%s%s%s", path, *path ? "." : "", field->key);
        const cJSON *json = cJSON_GetObjectItemCaseSensitive(object, field->key);
        if (!field_read(reader, field_path, json, field, target))
            return false;
    }
    return true;
}

bool fields_read(const cJSON *object, const struct field *fields, void *target,
                 enum unknown_keys unknown, struct error *error)
{
    return object_read(&(struct field_reader){unknown, error}, "", object, fields, target);
}

static cJSON *list_write(const struct field *field, const char *source)
{
    size_t count = *(const size_t *)(const void *)(source + field->count_offset);
    bool is_map = field->type == FIELD_MAP;
    cJSON *list = is_map ? cJSON_CreateObject() : cJSON_CreateArray();
    for (size_t i = 0; list && i < count; i++) {
        const char *slot = source + field->offset + i * field->item_size;
        cJSON *item = field->choices
                          ? cJSON_CreateString(field->choices[*(const int *)(const void *)slot])
                          : fields_write(field->fields, slot);
        if (is_map ? !cJSON_AddItemToObject(list, slot, item) : !cJSON_AddItemToArray(list, item)) {
            cJSON_Delete(item);
            cJSON_Delete(list);
            return NULL;
        }
    }
    return list;
}

static cJSON *field_write(const struct field *field, const char *source)
{
    const void *member = source + field->offset;
    char spelled[128];
    switch (field->type) {
    case FIELD_TEXT:
        return cJSON_CreateString(member);
    case FIELD_LONG_TEXT:
        return *(char *const *)member ? cJSON_CreateString(*(char *const *)member)
                                      : cJSON_CreateNull();
    case FIELD_INT:
        return cJSON_CreateNumber(*(const int *)member);
    case FIELD_NUMBER:
        return isfinite(*(const double *)member) ? cJSON_CreateNumber(*(const double *)member)
                                                 : cJSON_CreateNull();
    case FIELD_BOOL:
        return cJSON_CreateBool(*(const bool *)member);
    case FIELD_CHOICE:
        return cJSON_CreateString(field->choices[*(const int *)member]);
    case FIELD_OBJECT:
        return fields_write(field->fields, member);
    case FIELD_LIST:
    case FIELD_MAP:
        return list_write(field, source);
    case FIELD_PARSED:
        field->spell(member, spelled, sizeof spelled);
        return cJSON_CreateString(spelled);
    }
    return NULL;
}

static bool field_is_zero(const struct field *field, const char *source)
{
    for (size_t i = 0; i < field->size; i++)
        if (source[field->offset + i])
            return false;
    return true;
}

cJSON *fields_write(const struct field *fields, const void *source)
{
    cJSON *object = cJSON_CreateObject();
    for (; object && fields->key; fields++) {
        if (fields->sparse && field_is_zero(fields, source))
            continue;
        cJSON *value = field_write(fields, source);
        if (!cJSON_AddItemToObject(object, fields->key, value)) {
            cJSON_Delete(value);
            cJSON_Delete(object);
            return NULL;
        }
    }
    return object;
}
