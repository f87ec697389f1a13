#include "grader/store/results.h"

#include "grader/base/json_tree.h"
#include "grader/sheet/date.h"

#include <errno.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *const standing_endings[STANDING_COUNT] = {
    ".json", ".proposed.json", ".discarded.json", ".failed.json", ".watch.json"};

static const struct field record_fields[] = {
    {MOMENT_FIELD("measured", struct record, measured)},
    {"inspection_off", FIELD_BOOL, MEMBER(struct record, inspection_off)},
    {0},
};

char *setup_describe(const struct assignment *assignment, const struct device *device)
{
    struct buffer text = buffer_with_cap(ASSIGNMENT_LARGEST);
    buffer_printf(&text, "device %s %s\n", device_type_names[device->type], device->name);
    assignment_describe_setup(assignment, device->type, &text);
    if (text.out_of_memory)
        g_error("out of memory"); /* as every GLib allocation would */
    char *description = g_strdup(text.data);
    buffer_free(&text);
    return description;
}

struct hash setup_of(const struct assignment *assignment, const struct device *device)
{
    g_autofree char *description = setup_describe(assignment, device);
    return hash_of(description, strlen(description));
}

bool record_suffices(const struct record *record, bool inspection_off)
{
    return record->name[0] && (!record->inspection_off || inspection_off);
}

static struct store_path key_path(const struct store *store, struct result_key key,
                                  const char *name, const char *ending)
{
    return path_within(store->folder, "results/%s/%s/%s%s", key.setup.text, key.source.text, name,
                       ending);
}

static GPtrArray *key_list(const struct store *store, struct result_key key, struct error *error)
{
    return folder_list(key_path(store, key, "", "").text, error);
}

/* A file's name is its number, a dash, a random part and its standing's ending. */
static bool name_take(const char *file, enum standing standing, struct record *record)
{
    const char *ending = strchr(file, '.');
    return ending && g_ascii_isdigit(file[0]) && strcmp(ending, standing_endings[standing]) == 0 &&
           text_format(record->name, sizeof record->name, "%.*s", (int)(ending - file), file);
}

bool results_file_add(const struct store *store, const char *path, const char *text,
                      struct error *error)
{
    int lock = store_adding_begin(store);
    bool ok = file_replace(path, text, strlen(text), error);
    store_adding_end(lock);
    return ok;
}

bool results_add(const struct store *store, struct result_key key, enum standing standing,
                 const struct result *result, struct record *record, struct error *error)
{
    g_autoptr(GPtrArray) files = key_list(store, key, error);
    if (!files || !folder_create(key_path(store, key, "", "").text, error))
        return false;
    long last = 0;
    for (guint i = 0; i < files->len; i++)
        last = MAX_OF(last, strtol(files->pdata[i], NULL, 10));
    text_format(record->name, sizeof record->name, "%06ld-%06x", last % 999999 + 1,
                randombytes_uniform(1U << 24));
    if (result->verdict == VERDICT_SYSTEM_ERROR)
        standing = STANDING_FAILED;

    cJSON *json = result_to_json(result);
    struct buffer text = buffer_with_cap(RESULT_LARGEST);
    bool ok =
        json_put(json, "record", fields_write(record_fields, record), error) &&
        json_print(json, &text, error) &&
        results_file_add(store, key_path(store, key, record->name, standing_endings[standing]).text,
                         text.data, error);
    buffer_free(&text);
    cJSON_Delete(json);
    return ok;
}

bool results_exist(const struct store *store, struct result_key key)
{
    return access(key_path(store, key, "", "").text, F_OK) == 0 || errno != ENOENT;
}

bool results_latest(const struct store *store, struct result_key key, enum standing standing,
                    struct result *result, struct record *record, struct error *error)
{
    result_init(result);
    *record = (struct record){.measured = TIME_NONE};
    g_autoptr(GPtrArray) files = key_list(store, key, error);
    if (!files)
        return false;
    guint place = files->len;
    while (place > 0 && !name_take(files->pdata[place - 1], standing, record)) {
        bool overtaken = standing == STANDING_PROPOSED &&
                         name_take(files->pdata[place - 1], STANDING_COUNTS, record);
        place = overtaken ? 0 : place - 1;
    }
    if (place == 0) {
        record->name[0] = '\0';
        return true;
    }
    record->drifted = path_is_file(key_path(store, key, record->name, ".drifted").text);
    struct store_path path = key_path(store, key, record->name, standing_endings[standing]);
    cJSON *json = json_load(path.text, RESULT_LARGEST, error);
    bool ok = json && ((result_from_json(json, result, error) &&
                        fields_read(cJSON_GetObjectItemCaseSensitive(json, "record"), record_fields,
                                    record, UNKNOWN_KEYS_IGNORED, error)) ||
                       error_context(error, "%s", path.text));
    cJSON_Delete(json);
    return ok;
}

bool results_mark_drifted(const struct store *store, struct result_key key,
                          const struct record *record, struct error *error)
{
    return results_file_add(store, key_path(store, key, record->name, ".drifted").text, "", error);
}

bool results_settle(const struct store *store, struct result_key key, enum standing old,
                    enum standing standing, struct error *error)
{
    g_autoptr(GPtrArray) files = key_list(store, key, error);
    /* Latest first, so that an interruption never leaves an earlier try as the one that counts. */
    for (guint place = files ? files->len : 0; place > 0; place--) {
        struct record record;
        if (!name_take(files->pdata[place - 1], old, &record))
            continue;
        struct store_path from = key_path(store, key, files->pdata[place - 1], "");
        struct store_path to = key_path(store, key, record.name, standing_endings[standing]);
        if (rename(from.text, to.text) != 0)
            return error_errno(error, "cannot write %s", to.text);
    }
    return files != NULL;
}
