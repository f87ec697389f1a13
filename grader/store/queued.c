#include "grader/store/queued.h"

#include "grader/base/json_tree.h"

#include <stdio.h>
#include <string.h>

#define QUEUED_FORMAT "gemmgrade-queued"
#define QUEUED_LARGEST MIB
/* Each costs several waits for the disk. Syncing everything costs one, but others' files too. */
#define SYNCED_SINGLY_MOST 4

struct queued_record {
    double added; /* in microseconds since 1970 */
    struct attempt *attempt;
};

static const struct field record_fields[] = {
    {"added", FIELD_NUMBER, MEMBER(struct queued_record, added), .required = true},
    {0},
};

/* An attempt's file that is written, but is not on the disk or under its own name yet. */
struct staged_file {
    struct store_path path, temporary;
    const GPtrArray *files;
};

static bool record_stage(const struct store *store, const struct queued_attempt *queued,
                         GArray *staged, struct error *error)
{
    struct attempt *attempt = queued->attempt;
    attempt->state = ATTEMPT_READY;
    if (!store_source_add(store, queued->files, &attempt->source, error))
        return false;
    struct hash name = hash_of(attempt->job, strlen(attempt->job));
    struct staged_file next = {
        path_within(store->folder, "queued/%s.json", name.text),
        path_within(store->folder, "queued/%s.tmp-%06x", name.text, g_random_int() & 0xffffff),
        queued->files};
    if (path_is_file(next.path.text))
        return true;
    g_array_append_val(staged, next);
    struct buffer text = buffer_with_cap(QUEUED_LARGEST);
    cJSON *json = fields_object(QUEUED_FORMAT, record_fields,
                                &(struct queued_record){.added = (double)g_get_real_time()});
    bool ok = json_put(json, "attempt", attempt_to_json(attempt), error) &&
              json_print(json, &text, error) &&
              file_write(next.temporary.text, text.data, text.length, error);
    cJSON_Delete(json);
    buffer_free(&text);
    return ok;
}

static bool records_commit(const struct store *store, const GArray *staged, struct error *error)
{
    bool all_at_once = staged->len > SYNCED_SINGLY_MOST;
    bool ok = all_at_once ? folder_sync(store->folder, error) : path_sync(store->folder, error);
    for (guint i = 0; ok && i < staged->len; i++) {
        const struct staged_file *next = &g_array_index(staged, struct staged_file, i);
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
    g_autoptr(GArray) staged = g_array_new(FALSE, FALSE, sizeof(struct staged_file));
    int lock = store_adding_begin(store);
    bool ok = folder_create(path_within(store->folder, "queued").text, error);
    for (size_t i = 0; ok && i < count; i++)
        ok = record_stage(store, &list[i], staged, error);
    ok = ok && (staged->len == 0 || records_commit(store, staged, error));
    store_adding_end(lock);
    return ok;
}

static bool record_load(const char *path, GArray *records, struct error *error)
{
    cJSON *json = json_load(path, QUEUED_LARGEST, error);
    if (!json)
        return false;
    struct queued_record record = {0};
    if (json_check_format(json, QUEUED_FORMAT, 1, error) &&
        fields_read(json, record_fields, &record, UNKNOWN_KEYS_IGNORED, error))
        record.attempt =
            attempt_from_json(cJSON_GetObjectItemCaseSensitive(json, "attempt"), error);
    cJSON_Delete(json);
    if (!record.attempt)
        return error_context(error, "%s", path);
    g_array_append_val(records, record);
    return true;
}

static int records_compare(const void *left, const void *right)
{
    const struct queued_record *a = left;
    const struct queued_record *b = right;
    if (a->attempt->time != b->attempt->time)
        return a->attempt->time < b->attempt->time ? -1 : 1;
    return (a->added > b->added) - (a->added < b->added);
}

static bool record_take(const struct store *store, const char *name,
                        const struct queued_filter *filter, GArray *records, struct error *error)
{
    const char *id = filter ? g_hash_table_lookup(filter->ids, name) : NULL;
    if (id && filter->wants && !filter->wants(id, filter->context))
        return true;
    if (!record_load(path_within(store->folder, "queued/%s", name).text, records, error))
        return false;
    if (filter && !id)
        g_hash_table_insert(
            filter->ids, g_strdup(name),
            g_strdup(g_array_index(records, struct queued_record, records->len - 1).attempt->id));
    return true;
}

bool queued_attempts_load(const struct store *store, const struct queued_filter *filter,
                          GPtrArray *attempts, struct error *error)
{
    g_autoptr(GPtrArray) names = folder_list(path_within(store->folder, "queued").text, error);
    g_autoptr(GArray) records = g_array_new(FALSE, FALSE, sizeof(struct queued_record));
    bool ok = names != NULL;
    for (guint i = 0; ok && i < names->len; i++)
        ok = !g_str_has_suffix(names->pdata[i], ".json") ||
             record_take(store, names->pdata[i], filter, records, error);
    g_array_sort(records, records_compare);

    g_autoptr(GHashTable) changed =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, attempt_free);
    for (guint i = attempts->len; i-- > 0;) {
        struct attempt *attempt = attempts->pdata[i];
        if (*attempt->job)
            g_hash_table_replace(changed, attempt->job, g_ptr_array_steal_index(attempts, i));
    }
    for (guint i = 0; i < records->len; i++) {
        struct attempt *attempt = g_array_index(records, struct queued_record, i).attempt;
        void *version = NULL;
        if (g_hash_table_steal_extended(changed, attempt->job, NULL, &version))
            attempt_free(attempt);
        g_ptr_array_add(attempts, version ? version : attempt);
    }
    return ok;
}
