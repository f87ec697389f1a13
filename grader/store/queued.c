#include "grader/store/queued.h"

#include <string.h>

#define QUEUED_FORMAT "gemmgrade-queued"
#define QUEUED_LARGEST MIB

struct arrival {
    double added; /* in microseconds since 1970 */
    struct attempt *attempt;
};

static const struct field arrival_fields[] = {
    {"added", FIELD_NUMBER, MEMBER(struct arrival, added), .required = true},
    {0},
};

static bool arrival_save(const struct store *store, const struct queued_attempt *queued,
                         struct error *error)
{
    struct attempt *attempt = queued->attempt;
    attempt->state = ATTEMPT_READY;
    if (!store_source_add(store, queued->files, &attempt->source, error))
        return false;
    struct store_path path = path_within(store->folder, "queued/%s.json",
                                         hash_of(attempt->job, strlen(attempt->job)).text);
    if (path_is_file(path.text))
        return true;
    if (!store_source_sync(store, queued->files, error))
        return false;
    cJSON *json = fields_object(QUEUED_FORMAT, arrival_fields,
                                &(struct arrival){.added = (double)g_get_real_time()});
    bool ok = json && cJSON_AddItemToObject(json, "attempt", attempt_to_json(attempt));
    ok = json_save(ok ? json : NULL, path.text, error);
    cJSON_Delete(json);
    return ok;
}

bool queued_attempts_add(const struct store *store, const struct queued_attempt *list, size_t count,
                         struct error *error)
{
    int lock = store_adding_begin(store);
    bool ok = folder_create(path_within(store->folder, "queued").text, error) &&
              path_sync(store->folder, error);
    for (size_t i = 0; ok && i < count; i++)
        ok = arrival_save(store, &list[i], error);
    store_adding_end(lock);
    return ok;
}

static bool arrival_load(const char *path, GArray *arrivals, struct error *error)
{
    cJSON *json = json_load(path, QUEUED_LARGEST, error);
    if (!json)
        return false;
    struct arrival arrival = {0};
    if (json_check_format(json, QUEUED_FORMAT, 1, error) &&
        fields_read(json, arrival_fields, &arrival, UNKNOWN_KEYS_IGNORED, error))
        arrival.attempt =
            attempt_from_json(cJSON_GetObjectItemCaseSensitive(json, "attempt"), error);
    cJSON_Delete(json);
    if (!arrival.attempt)
        return error_context(error, "%s", path);
    g_array_append_val(arrivals, arrival);
    return true;
}

static int arrivals_compare(const void *left, const void *right)
{
    const struct arrival *a = left;
    const struct arrival *b = right;
    if (a->attempt->time != b->attempt->time)
        return a->attempt->time < b->attempt->time ? -1 : 1;
    return (a->added > b->added) - (a->added < b->added);
}

bool queued_attempts_load(const struct store *store, GPtrArray *attempts, struct error *error)
{
    g_autoptr(GPtrArray) names = folder_list(path_within(store->folder, "queued").text, error);
    g_autoptr(GArray) arrivals = g_array_new(FALSE, FALSE, sizeof(struct arrival));
    bool ok = names != NULL;
    for (guint i = 0; ok && i < names->len; i++)
        ok = !g_str_has_suffix(names->pdata[i], ".json") ||
             arrival_load(path_within(store->folder, "queued/%s", (char *)names->pdata[i]).text,
                          arrivals, error);
    g_array_sort(arrivals, arrivals_compare);

    g_autoptr(GHashTable) changed =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, attempt_free);
    for (guint i = attempts->len; i-- > 0;) {
        struct attempt *attempt = attempts->pdata[i];
        if (*attempt->job)
            g_hash_table_replace(changed, attempt->job, g_ptr_array_steal_index(attempts, i));
    }
    for (guint i = 0; i < arrivals->len; i++) {
        struct attempt *attempt = g_array_index(arrivals, struct arrival, i).attempt;
        void *version = NULL;
        if (g_hash_table_steal_extended(changed, attempt->job, NULL, &version))
            attempt_free(attempt);
        g_ptr_array_add(attempts, version ? version : attempt);
    }
    return ok;
}
