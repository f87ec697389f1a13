#include "grader/store/queued.h"

#include "grader/base/json_tree.h"

#include <stdio.h>
#include <string.h>

#define QUEUED_FORMAT "gemmgrade-queued"
#define QUEUED_LARGEST MIB
/* Each costs several waits for the disk. Syncing everything costs one, but others' files too. */
#define SYNCED_SINGLY_MOST 4

struct arrival {
    double added; /* in microseconds since 1970 */
    struct attempt *attempt;
};

static const struct field arrival_fields[] = {
    {"added", FIELD_NUMBER, MEMBER(struct arrival, added), .required = true},
    {0},
};

/* An attempt's file that is written, but is not on the disk or under its own name yet. */
struct staged_arrival {
    struct store_path path, temporary;
    const GPtrArray *files;
};

static bool arrival_stage(const struct store *store, const struct queued_attempt *queued,
                          GArray *staged, struct error *error)
{
    struct attempt *attempt = queued->attempt;
    attempt->state = ATTEMPT_READY;
    if (!store_source_add(store, queued->files, &attempt->source, error))
        return false;
    struct hash name = hash_of(attempt->job, strlen(attempt->job));
    struct staged_arrival next = {
        path_within(store->folder, "queued/%s.json", name.text),
        path_within(store->folder, "queued/%s.tmp-%06x", name.text, g_random_int() & 0xffffff),
        queued->files};
    if (path_is_file(next.path.text))
        return true;
    g_array_append_val(staged, next);
    struct buffer text = buffer_with_cap(QUEUED_LARGEST);
    cJSON *json = fields_object(QUEUED_FORMAT, arrival_fields,
                                &(struct arrival){.added = (double)g_get_real_time()});
    bool ok = json_put(json, "attempt", attempt_to_json(attempt), error) &&
              json_print(json, &text, error) &&
              file_write(next.temporary.text, text.data, text.length, error);
    cJSON_Delete(json);
    buffer_free(&text);
    return ok;
}

static bool arrivals_commit(const struct store *store, const GArray *staged, struct error *error)
{
    bool all_at_once = staged->len > SYNCED_SINGLY_MOST;
    bool ok = all_at_once ? folder_sync(store->folder, error) : path_sync(store->folder, error);
    for (guint i = 0; ok && i < staged->len; i++) {
        const struct staged_arrival *next = &g_array_index(staged, struct staged_arrival, i);
        ok = (all_at_once || (store_source_sync(store, next->files, error) &&
                              path_sync(next->temporary.text, error))) &&
             (rename(next->temporary.text, next->path.text) == 0 ||
              error_errno(error, "cannot write %s", next->path.text));
    }
    return ok && path_sync(path_within(store->folder, "queued").text, error);
}

bool queued_attempts_add(const struct store *store, const struct queued_attempt *list, size_t count,
                         struct error *error)
{
    g_autoptr(GArray) staged = g_array_new(FALSE, FALSE, sizeof(struct staged_arrival));
    int lock = store_adding_begin(store);
    bool ok = folder_create(path_within(store->folder, "queued").text, error);
    for (size_t i = 0; ok && i < count; i++)
        ok = arrival_stage(store, &list[i], staged, error);
    ok = ok && (staged->len == 0 || arrivals_commit(store, staged, error));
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

static bool arrival_take(const struct store *store, const char *name,
                         const struct queued_filter *filter, GArray *arrivals, struct error *error)
{
    const char *id = filter ? g_hash_table_lookup(filter->ids, name) : NULL;
    if (id && filter->wants && !filter->wants(id, filter->context))
        return true;
    if (!arrival_load(path_within(store->folder, "queued/%s", name).text, arrivals, error))
        return false;
    if (filter && !id)
        g_hash_table_insert(
            filter->ids, g_strdup(name),
            g_strdup(g_array_index(arrivals, struct arrival, arrivals->len - 1).attempt->id));
    return true;
}

bool queued_attempts_load(const struct store *store, const struct queued_filter *filter,
                          GPtrArray *attempts, struct error *error)
{
    g_autoptr(GPtrArray) names = folder_list(path_within(store->folder, "queued").text, error);
    g_autoptr(GArray) arrivals = g_array_new(FALSE, FALSE, sizeof(struct arrival));
    bool ok = names != NULL;
    for (guint i = 0; ok && i < names->len; i++)
        ok = !g_str_has_suffix(names->pdata[i], ".json") ||
             arrival_take(store, names->pdata[i], filter, arrivals, error);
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
