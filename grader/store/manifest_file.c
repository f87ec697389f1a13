/* The format of intakes/NNNNNN.json. */
#include "grader/store/manifest.h"

#include <stdlib.h>
#include <string.h>

#define MANIFEST_FORMAT "gemmgrade-manifest"
#define MANIFEST_LARGEST (256 * MIB)

static const char *const state_names[] = {"ready", "empty", "refused", NULL};

#define TEXT_FIELD(type, member) #member, FIELD_LONG_TEXT, MEMBER(type, member), .required = true

static const struct field attachment_fields[] = {
    {HASH_FIELD("source", struct attachment, source)},
    {MOMENT_FIELD("time", struct attachment, time), .required = true},
    {TEXT_FIELD(struct attachment, reason)},
    {0},
};

static const struct field attempt_fields[] = {
    {TEXT_FIELD(struct attempt, id)},
    {"site", FIELD_CHOICE, MEMBER(struct attempt, site), .choices = site_names},
    {TEXT_FIELD(struct attempt, name)},
    {TEXT_FIELD(struct attempt, origin)},
    {HASH_FIELD("source", struct attempt, source)},
    {MOMENT_FIELD("time", struct attempt, time), .required = true},
    {"clock", FIELD_LONG_TEXT, MEMBER(struct attempt, clock)},
    {"marked_late", FIELD_BOOL, MEMBER(struct attempt, marked_late)},
    {"state", FIELD_CHOICE, MEMBER(struct attempt, state), .choices = state_names},
    {TEXT_FIELD(struct attempt, problem)},
    {TEXT_FIELD(struct attempt, notes)},
    {"attachment", FIELD_OBJECT, MEMBER(struct attempt, attachment), .fields = attachment_fields,
     .required = true},
    {0},
};

static struct store_path manifest_path(const struct store *store, long number)
{
    return path_within(store->folder, "intakes/%06ld.json", number);
}

/* 0 before the first intake. */
static bool manifest_latest(const struct store *store, long *number, struct error *error)
{
    g_autoptr(GPtrArray) names = folder_list(path_within(store->folder, "intakes").text, error);
    *number = 0;
    for (guint i = 0; names && i < names->len; i++)
        *number = MAX_OF(*number, strtol(names->pdata[i], NULL, 10));
    return names != NULL;
}

static bool manifest_from_json(const cJSON *json, struct manifest *manifest, struct error *error)
{
    if (!json_check_format(json, MANIFEST_FORMAT, 1, error))
        return false;
    const cJSON *attempts = cJSON_GetObjectItemCaseSensitive(json, "attempts");
    const cJSON *notes = cJSON_GetObjectItemCaseSensitive(json, "notes");
    if (!cJSON_IsArray(attempts) || !cJSON_IsArray(notes))
        return error_input(error, "\"attempts\" and \"notes\" must be lists");
    for (const cJSON *item = attempts->child; item; item = item->next) {
        struct attempt *attempt = g_new0(struct attempt, 1);
        g_ptr_array_add(manifest->attempts, attempt);
        if (!fields_read(item, attempt_fields, attempt, UNKNOWN_KEYS_IGNORED, error))
            return false;
    }
    for (const cJSON *item = notes->child; item; item = item->next)
        if (cJSON_IsString(item))
            g_ptr_array_add(manifest->notes, g_strdup(item->valuestring));
    return true;
}

bool manifest_load(const struct store *store, struct manifest *manifest, struct error *error)
{
    *manifest = manifest_empty();
    long number;
    if (!manifest_latest(store, &number, error))
        return false;
    if (number == 0)
        return true;
    struct store_path path = manifest_path(store, number);
    cJSON *json = json_load(path.text, MANIFEST_LARGEST, error);
    bool ok = json &&
              (manifest_from_json(json, manifest, error) || error_context(error, "%s", path.text));
    cJSON_Delete(json);
    return ok;
}

static bool manifest_print(const struct manifest *manifest, struct buffer *out, struct error *error)
{
    cJSON *json = cJSON_CreateObject();
    bool ok = cJSON_AddStringToObject(json, "format", MANIFEST_FORMAT "/1") != NULL;
    cJSON *attempts = cJSON_AddArrayToObject(json, "attempts");
    cJSON *notes = cJSON_AddArrayToObject(json, "notes");
    ok = ok && attempts && notes;
    for (guint i = 0; ok && i < manifest->attempts->len; i++)
        ok = cJSON_AddItemToArray(attempts,
                                  fields_write(attempt_fields, manifest->attempts->pdata[i]));
    for (guint i = 0; ok && i < manifest->notes->len; i++)
        ok = cJSON_AddItemToArray(notes, cJSON_CreateString(manifest->notes->pdata[i]));
    ok = json_print(ok ? json : NULL, out, error);
    cJSON_Delete(json);
    return ok;
}

bool manifest_save(const struct store *store, const struct manifest *manifest, struct error *error)
{
    struct buffer text = buffer_with_cap(MANIFEST_LARGEST);
    struct buffer latest = buffer_with_cap(MANIFEST_LARGEST);
    long number;
    bool ok = manifest_print(manifest, &text, error) && manifest_latest(store, &number, error) &&
              (number == 0 || file_read(manifest_path(store, number).text, &latest, error));
    if (ok && strcmp(buffer_text(&text), buffer_text(&latest)) != 0)
        ok = folder_sync(store->folder, error) &&
             folder_create(path_within(store->folder, "intakes").text, error) &&
             file_replace(manifest_path(store, number + 1).text, text.data, text.length, error);
    buffer_free(&latest);
    buffer_free(&text);
    return ok;
}
