/* Submissions' files, stored by their hash. */
#include "grader/store/store.h"

#include "harness/base/random.h"

#include <stdio.h>
#include <string.h>

#define STORED_FILE_LARGEST (16 * MIB)
#define STORED_NAME_LONGEST 512
#define STORED_PART_LONGEST 255
#define FINDER_FILE ".DS_Store" /* appears wherever a Mac looks */

static void stored_file_free(void *pointer)
{
    struct stored_file *file = pointer;
    g_free(file->name);
    g_free(file->data);
    g_free(file);
}

GPtrArray *stored_files_new(void)
{
    return g_ptr_array_new_with_free_func(stored_file_free);
}

static const struct stored_file *file_at(const GPtrArray *files, guint index)
{
    return files->pdata[index];
}

void stored_files_put(GPtrArray *files, const char *name, const void *data, size_t size)
{
    struct stored_file *file = g_new(struct stored_file, 1);
    *file = (struct stored_file){g_strdup(name), g_malloc0(size + 1), size};
    if (size > 0)
        memcpy(file->data, data, size);
    guint place = 0;
    while (place < files->len && strcmp(file_at(files, place)->name, name) < 0)
        place++;
    if (place < files->len && strcmp(file_at(files, place)->name, name) == 0)
        g_ptr_array_remove_index(files, place);
    g_ptr_array_insert(files, (gint)place, file);
}

const struct stored_file *stored_files_find(const GPtrArray *files, const char *name)
{
    for (guint i = 0; i < files->len; i++)
        if (strcmp(file_at(files, i)->name, name) == 0)
            return file_at(files, i);
    return NULL;
}

struct hash stored_files_hash(const GPtrArray *files)
{
    g_autoptr(GString) listing = g_string_new("");
    for (guint i = 0; i < files->len; i++) {
        const struct stored_file *file = file_at(files, i);
        g_string_append_printf(listing, "%s %zu %s\n", hash_of(file->data, file->size).text,
                               strlen(file->name), file->name);
    }
    return hash_of(listing->str, listing->len);
}

static bool name_is_plain(const char *name)
{
    g_auto(GStrv) parts = g_strsplit(name, "/", -1);
    for (char **part = parts; *part; part++)
        if (!**part || strcmp(*part, ".") == 0 || strcmp(*part, "..") == 0 ||
            strcmp(*part, FINDER_FILE) == 0 || strlen(*part) > STORED_PART_LONGEST ||
            name_is_temporary(*part))
            return false;
    return *name && strlen(name) <= STORED_NAME_LONGEST;
}

bool stored_files_check(const GPtrArray *files, struct error *error)
{
    for (guint i = 0; i < files->len; i++) {
        const char *name = file_at(files, i)->name;
        g_autofree char *as_folder = g_strconcat(name, "/", NULL);
        bool usable = name_is_plain(name);
        for (guint j = i + 1; usable && j < files->len; j++)
            usable = !text_starts_with(file_at(files, j)->name, as_folder);
        if (!usable)
            return error_submission(error, "\"%.200s\" cannot be a file's name", name);
    }
    return true;
}

bool stored_files_write(const GPtrArray *files, const char *folder, struct error *error)
{
    if (!stored_files_check(files, error))
        return false;
    for (guint i = 0; i < files->len; i++) {
        const struct stored_file *file = file_at(files, i);
        char path[PATH_SIZE];
        char parent[PATH_SIZE];
        if (!path_join(path, folder, file->name, error))
            return false;
        path_folder(parent, path);
        if (!folder_create(parent, error) || !file_write(path, file->data, file->size, error))
            return false;
    }
    return folder_create(folder, error);
}

struct store_path store_source_path(const struct store *store, struct hash source)
{
    return path_within(store->folder, "sources/%s", source.text);
}

/* Adds the file or folder at `path`, whose name in the source starts at `path + skipped`. */
static bool files_gather(GPtrArray *files, const char *path, size_t skipped, struct error *error)
{
    if (!path_is_folder(path)) {
        struct buffer bytes = buffer_with_cap(STORED_FILE_LARGEST);
        bool ok = file_read(path, &bytes, error);
        if (ok)
            stored_files_put(files, path + skipped, buffer_text(&bytes), bytes.length);
        buffer_free(&bytes);
        return ok;
    }
    g_autoptr(GPtrArray) names = folder_list(path, error);
    for (guint i = 0; names && i < names->len; i++) {
        char inner[PATH_SIZE];
        if (strcmp(names->pdata[i], FINDER_FILE) != 0 &&
            (!path_join(inner, path, names->pdata[i], error) ||
             !files_gather(files, inner, skipped, error)))
            return false;
    }
    return names != NULL;
}

GPtrArray *store_source_read(const struct store *store, struct hash source, struct error *error)
{
    struct store_path folder = store_source_path(store, source);
    g_autoptr(GPtrArray) files = stored_files_new();
    if (path_is_folder(folder.text) &&
        !files_gather(files, folder.text, strlen(folder.text) + 1, error))
        return NULL;
    if (hash_equal(stored_files_hash(files), source))
        return g_steal_pointer(&files);
    error_set(error, ERROR_INPUT,
              "%s was changed or removed; grade the download again to restore "
              "it",
              folder.text);
    return NULL;
}

static bool source_is_whole(const struct store *store, struct hash source)
{
    g_autoptr(GPtrArray) held = store_source_read(store, source, &(struct error){0});
    return held != NULL;
}

bool store_source_add(const struct store *store, const GPtrArray *files, struct hash *source,
                      struct error *error)
{
    *source = stored_files_hash(files);
    struct store_path folder = store_source_path(store, *source);
    /* A folder appears whole, so one that was there before we looked into it is damaged. */
    bool was_there = path_is_folder(folder.text);
    if (source_is_whole(store, *source))
        return true;
    uint64_t unique;
    if (!random_from_system(&unique, error))
        return false;
    struct store_path staged = path_within(store->folder, "incoming/%" G_GUINT64_FORMAT, unique);
    if (!stored_files_write(files, staged.text, error) ||
        !folder_create(path_within(store->folder, "sources").text, error) ||
        (was_there && !folder_remove(folder.text, error)))
        return false;
    if (rename(staged.text, folder.text) == 0)
        return true;
    error_set_errno(error, "cannot write %s", folder.text);
    /* Another process may have stored the same files first. */
    return source_is_whole(store, *source) && folder_remove(staged.text, error);
}

bool store_source_sync(const struct store *store, const GPtrArray *files, struct error *error)
{
    struct store_path folder = store_source_path(store, stored_files_hash(files));
    for (guint i = 0; i < files->len; i++) {
        struct store_path path = path_within(folder.text, "%s", file_at(files, i)->name);
        for (; strlen(path.text) > strlen(store->folder); *strrchr(path.text, '/') = '\0')
            if (!path_sync(path.text, error))
                return false;
    }
    return true;
}

bool store_reference_add(struct store *store, enum device_type type, GPtrArray *files,
                         struct error *error)
{
    stored_files_put(files, REFERENCE_MARK, "", 0);
    struct hash earlier = store->references[type];
    return store_source_add(store, files, &store->references[type], error) &&
           (hash_equal(earlier, store->references[type]) || store_save(store, error));
}
