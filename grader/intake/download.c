#include "grader/intake/download.h"

#include "grader/base/notes.h"
#include "grader/intake/by_folders.h"
#include "grader/intake/by_names.h"
#include "grader/intake/names.h"
#include "harness/base/file.h"

#include <string.h>

struct download_visit {
    const struct download *download;
    entry_visitor *visit;
    void *context;
    const char *folder; /* what the archive that is being visited appears as */
};

static bool inner_visit(const struct walk_entry *entry, void *context, struct error *error)
{
    const struct download_visit *outer = context;
    g_autofree char *path = g_strjoin("/", outer->folder, entry->path, NULL);
    struct walk_entry moved = *entry;
    if (*entry->path && !path_climbs(entry->path))
        moved.path = path;
    return outer->visit(&moved, outer->context, error);
}

static bool archive_enter(const struct walk_entry *entry, struct download_visit outer,
                          struct error *error)
{
    g_autofree char *stem = path_stem(entry->path);
    g_autofree char *folder = g_strdup_printf("%.*s%s", (int)(path_name(entry->path) - entry->path),
                                              entry->path, *stem ? stem : "archive");
    outer.folder = folder;
    struct buffer bytes = buffer_with_cap(DOWNLOAD_WRAPPED_LARGEST);
    struct walk walk = {.path = entry->path,
                        .bytes = &bytes,
                        .encoding = outer.download->encoding,
                        .visit = inner_visit,
                        .context = &outer};
    bool ok = entry_read(entry, &bytes, error) &&
              (!bytes.truncated || error_input(error, "%s is too large", entry->path)) &&
              walk_run(&walk, error);
    buffer_free(&bytes);
    return ok;
}

static bool outer_visit(const struct walk_entry *entry, void *context, struct error *error)
{
    const struct download_visit *outer = context;
    if (entry->kind == ENTRY_FILE && g_hash_table_contains(outer->download->opened, entry->path))
        return archive_enter(entry, *outer, error);
    return outer->visit(entry, outer->context, error);
}

bool download_walk(const struct download *download, entry_visitor *visit, void *context,
                   struct error *error)
{
    struct download_visit outer = {download, visit, context, NULL};
    struct walk walk = {.path = download->path,
                        .leave_out = download->leave_out,
                        .encoding = download->encoding,
                        .visit = outer_visit,
                        .context = &outer};
    return walk_run(&walk, error);
}

struct download_tally {
    const struct download *download;
    struct inventory *inventory;
    size_t count;
    uint64_t unpacked;
    int largest_gib;
};

static bool entry_list(const struct walk_entry *entry, void *context, struct error *error)
{
    struct download_tally *tally = context;
    const uint64_t largest = (uint64_t)tally->largest_gib << 30;
    const char *path = tally->download->path;
    tally->unpacked += entry->costs_to_skip ? entry->size : 0;
    if (++tally->count > DOWNLOAD_ENTRIES_MOST)
        return error_input(error, "%s has more than %d files and folders", path,
                           DOWNLOAD_ENTRIES_MOST);
    if (tally->unpacked > largest)
        return error_input(error, "%s unpacks to more than %d GiB", path, tally->largest_gib);
    inventory_add(tally->inventory, entry->path, entry->kind);
    return true;
}

static void inventory_settle(struct inventory *inventory)
{
    inventory_sort(inventory);
    if (!inventory_settle_by_names(inventory))
        inventory_settle_by_folders(inventory);
}

static bool download_list(const struct download *download, struct inventory *inventory,
                          struct error *error)
{
    struct download_tally tally = {
        .download = download, .inventory = inventory, .largest_gib = DOWNLOAD_UNPACKED_LARGEST_GIB};
    if (!download_walk(download, entry_list, &tally, error))
        return false;
    inventory_settle(inventory);
    return true;
}

struct archive_trial {
    struct download_tally tally; /* of all the archives together */
    GPtrArray *readable;
    bool has_class;
};

/* Lists an archive by itself. One that cannot be listed stays a student's, and is reported as such.
 */
static bool archive_try(const struct walk_entry *entry, void *context, struct error *error)
{
    struct archive_trial *trial = context;
    if (entry->kind != ENTRY_FILE || !path_is_archive(entry->path))
        return true;
    struct inventory alone;
    inventory_init(&alone, "", trial->tally.download->inventory.accepted);
    trial->tally.inventory = &alone;
    if (archive_enter(
            entry, (struct download_visit){trial->tally.download, entry_list, &trial->tally, NULL},
            error)) {
        g_ptr_array_add(trial->readable, g_strdup(entry->path));
        inventory_settle(&alone);
        trial->has_class |= alone.site != SITE_PLAIN || alone.found.attempts->len > 1;
    }
    inventory_free(&alone);
    return true;
}

static size_t archives_count(const struct inventory *inventory)
{
    size_t count = 0;
    for (guint i = 0; i < inventory->placements->len; i++) {
        const struct placement *placement = inventory->placements->pdata[i];
        count += placement->kind == ENTRY_FILE && path_is_archive(placement->path);
    }
    return count;
}

/* A few archives in a plain download are either students' or whole sections'. They are read as
 * folders too, and that reading stands if it finds more students, or a site's names for as many. */
static void sections_open(struct download *download, const char *name)
{
    const struct inventory *closed = &download->inventory;
    size_t count = archives_count(closed);
    if (closed->site != SITE_PLAIN || count == 0 || count > DOWNLOAD_SECTIONS_MOST)
        return;
    struct error ignored; /* the download has been listed once, and that reading stands */
    g_autoptr(GPtrArray) readable = g_ptr_array_new_with_free_func(g_free);
    struct archive_trial trial = {
        .tally = {.download = download, .largest_gib = DOWNLOAD_SECTIONS_LARGEST_GIB},
        .readable = readable};
    if (!download_walk(download, archive_try, &trial, &ignored) || !trial.has_class)
        return;
    for (guint i = 0; i < readable->len; i++)
        g_hash_table_add(download->opened, g_strdup(readable->pdata[i]));
    struct inventory opened;
    inventory_init(&opened, name, closed->accepted);
    if (!download_list(download, &opened, &ignored) ||
        opened.found.attempts->len + (opened.site != SITE_PLAIN) <= closed->found.attempts->len) {
        g_hash_table_remove_all(download->opened);
        inventory_free(&opened);
        return;
    }
    if (count == 1 && closed->found.attempts->len <= 1)
        note_add(opened.found.notes, "Took %s as the whole download.", (char *)readable->pdata[0]);
    inventory_free(&download->inventory);
    download->inventory = opened;
}

bool download_open(struct download *download, const char *path, const char *leave_out,
                   struct name_encoding *encoding, struct language_list accepted,
                   struct error *error)
{
    *download =
        (struct download){.path = path,
                          .leave_out = leave_out,
                          .encoding = encoding,
                          .opened = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autofree char *name = path_decode(path_name(absolute), encoding);
    inventory_init(&download->inventory, name, accepted);
    if (!download_list(download, &download->inventory, error))
        return false;
    sections_open(download, name);
    return true;
}

void download_close(struct download *download)
{
    inventory_free(&download->inventory);
    g_hash_table_unref(download->opened);
}
