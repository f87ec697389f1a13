/* The format of intakes/NNNNNN.json. A file lists the run's attempts in order, but gives a range of
 * the file before it in place of those that are unchanged. The first version had no ranges. */
#include "grader/store/manifest.h"

#include "grader/store/queued.h"

#include <stdlib.h>
#include <string.h>

#define MANIFEST_FORMAT "gemmgrade-manifest"
#define MANIFEST_VERSION 2
#define MANIFEST_LARGEST (256 * MIB)

struct kept_range {
    int from, count;
};

static const struct field range_fields[] = {
    {"kept_from", FIELD_INT, MEMBER(struct kept_range, from), .high = 1e9, .required = true},
    {"kept_count", FIELD_INT, MEMBER(struct kept_range, count), .high = 1e9, .required = true},
    {0},
};

static struct store_path manifest_path(const struct store *store, long number)
{
    return path_within(store->folder, "intakes/%06ld.json", number);
}

static bool is_range(const cJSON *item)
{
    return cJSON_HasObjectItem(item, "kept_from");
}

static bool rests_on_earlier(const cJSON *json)
{
    const cJSON *item;
    cJSON_ArrayForEach (item, cJSON_GetObjectItemCaseSensitive(json, "attempts"))
        if (is_range(item))
            return true;
    return false;
}

/* Moves the range's attempts out of `earlier`. */
static bool range_read(const cJSON *item, GPtrArray *earlier, GPtrArray *attempts,
                       struct error *error)
{
    struct kept_range range;
    if (!fields_read(item, range_fields, &range, UNKNOWN_KEYS_IGNORED, error))
        return false;
    for (guint i = (guint)range.from; i < (guint)(range.from + range.count); i++) {
        if (i >= earlier->len || !earlier->pdata[i])
            return error_input(error, "it keeps an attempt that the file before it does not have");
        g_ptr_array_add(attempts, g_steal_pointer(&earlier->pdata[i]));
    }
    return true;
}

static bool item_read(const cJSON *item, GPtrArray *earlier, GPtrArray *attempts,
                      struct error *error)
{
    if (is_range(item))
        return range_read(item, earlier, attempts, error);
    struct attempt *attempt = attempt_from_json(item, error);
    g_ptr_array_add(attempts, attempt);
    return attempt != NULL;
}

/* Turns the manifest of one file into that of the next. */
static bool manifest_advance(struct manifest *manifest, const cJSON *json, struct error *error)
{
    if (!json_check_format(json, MANIFEST_FORMAT, MANIFEST_VERSION, error))
        return false;
    const cJSON *attempts = cJSON_GetObjectItemCaseSensitive(json, "attempts");
    const cJSON *notes = cJSON_GetObjectItemCaseSensitive(json, "notes");
    if (!cJSON_IsArray(attempts) || !cJSON_IsArray(notes))
        return error_input(error, "\"attempts\" and \"notes\" must be lists");
    struct manifest earlier = *manifest;
    *manifest = manifest_empty();
    bool ok = true;
    for (const cJSON *item = attempts->child; ok && item; item = item->next)
        ok = item_read(item, earlier.attempts, manifest->attempts, error);
    for (const cJSON *item = notes->child; item; item = item->next)
        if (cJSON_IsString(item))
            g_ptr_array_add(manifest->notes, g_strdup(item->valuestring));
    manifest_free(&earlier);
    return ok;
}

/* What the latest file says, and its number, which is 0 before the first intake. */
static bool intakes_load(const struct store *store, struct manifest *manifest, long *latest,
                         struct error *error)
{
    *manifest = manifest_empty();
    *latest = 0;
    g_autoptr(GPtrArray) names = folder_list(path_within(store->folder, "intakes").text, error);
    if (!names)
        return false;
    for (guint i = 0; i < names->len; i++)
        *latest = MAX_OF(*latest, strtol(names->pdata[i], NULL, 10));
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func((GDestroyNotify)cJSON_Delete);
    for (long number = *latest; number > 0; number--) {
        cJSON *json = json_load(manifest_path(store, number).text, MANIFEST_LARGEST, error);
        if (!json)
            return false;
        g_ptr_array_add(files, json);
        if (!rests_on_earlier(json))
            break;
    }
    for (guint i = files->len; i-- > 0;)
        if (!manifest_advance(manifest, files->pdata[i], error))
            return error_context(error, "%s", manifest_path(store, *latest - i).text);
    return true;
}

bool manifest_load_intakes(const struct store *store, struct manifest *manifest,
                           struct error *error)
{
    long latest;
    return intakes_load(store, manifest, &latest, error);
}

bool manifest_load(const struct store *store, struct manifest *manifest, struct error *error)
{
    return manifest_load_intakes(store, manifest, error) &&
           queued_attempts_load(store, NULL, manifest->attempts, error);
}

static guint attempt_hash(const void *pointer)
{
    const struct attempt *attempt = pointer;
    return g_str_hash(attempt->id) ^ g_str_hash(attempt->source.text) ^
           g_int64_hash(&attempt->time);
}

static gboolean attempt_equal(const void *a, const void *b)
{
    return attempts_are_alike(a, b);
}

/* A table from an attempt to the places in the list of those like it. */
static GHashTable *places_index(const GPtrArray *attempts)
{
    GHashTable *places =
        g_hash_table_new_full(attempt_hash, attempt_equal, NULL, (GDestroyNotify)g_queue_free);
    for (guint i = 0; i < attempts->len; i++) {
        if (!g_hash_table_contains(places, attempts->pdata[i]))
            g_hash_table_insert(places, attempts->pdata[i], g_queue_new());
        g_queue_push_tail(g_hash_table_lookup(places, attempts->pdata[i]), &attempts->pdata[i]);
    }
    return places;
}

/* Where the earlier list has this attempt, or -1. No place is given twice. */
static int place_take(GHashTable *places, const GPtrArray *earlier, const struct attempt *attempt)
{
    GQueue *alike = g_hash_table_lookup(places, attempt);
    gpointer *place = alike ? g_queue_pop_head(alike) : NULL;
    return place ? (int)(place - earlier->pdata) : -1;
}

static bool range_write(const struct kept_range *range, cJSON *items)
{
    return range->count == 0 || cJSON_AddItemToArray(items, fields_write(range_fields, range));
}

static bool attempts_write(const GPtrArray *attempts, const GPtrArray *earlier, cJSON *items,
                           bool *is_same)
{
    g_autoptr(GHashTable) places = places_index(earlier);
    struct kept_range range = {0};
    bool ok = true;
    for (guint i = 0; ok && i < attempts->len; i++) {
        const struct attempt *attempt = attempts->pdata[i];
        if (*attempt->job && attempt->decision.kind == DECISION_NONE &&
            !attempt->attachment.source.text[0])
            continue; /* its own file under queued/ says it all */
        int place = place_take(places, earlier, attempt);
        if (place < 0 || place != range.from + range.count) {
            ok = range_write(&range, items) &&
                 (place >= 0 || cJSON_AddItemToArray(items, attempt_to_json(attempt)));
            range = (struct kept_range){.from = place};
        }
        range.count += place >= 0;
    }
    *is_same = !items->child && (guint)range.count == earlier->len;
    return ok && range_write(&range, items);
}

static bool notes_equal(const GPtrArray *a, const GPtrArray *b)
{
    bool equal = a->len == b->len;
    for (guint i = 0; equal && i < a->len; i++)
        equal = strcmp(a->pdata[i], b->pdata[i]) == 0;
    return equal;
}

static bool change_save(const struct store *store, const struct manifest *manifest,
                        const struct manifest *earlier, long number, struct error *error)
{
    cJSON *json = cJSON_CreateObject();
    bool ok =
        cJSON_AddStringToObject(json, "format", MANIFEST_FORMAT "/" G_STRINGIFY(MANIFEST_VERSION));
    cJSON *attempts = cJSON_AddArrayToObject(json, "attempts");
    cJSON *notes = cJSON_AddArrayToObject(json, "notes");
    bool is_same = false;
    ok = ok && attempts && notes &&
         attempts_write(manifest->attempts, earlier->attempts, attempts, &is_same);
    for (guint i = 0; ok && i < manifest->notes->len; i++)
        ok = cJSON_AddItemToArray(notes, cJSON_CreateString(manifest->notes->pdata[i]));
    ok = ok || error_memory(error);
    if (ok && !(is_same && notes_equal(manifest->notes, earlier->notes)))
        ok = folder_sync(store->folder, error) &&
             folder_create(path_within(store->folder, "intakes").text, error) &&
             json_save(json, manifest_path(store, number).text, error);
    cJSON_Delete(json);
    return ok;
}

bool manifest_save(const struct store *store, const struct manifest *manifest, struct error *error)
{
    struct manifest earlier;
    long latest;
    bool ok = intakes_load(store, &earlier, &latest, error) &&
              change_save(store, manifest, &earlier, latest + 1, error);
    manifest_free(&earlier);
    return ok;
}
