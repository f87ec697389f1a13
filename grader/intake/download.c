#include "grader/intake/download.h"

#include "grader/intake/by_folders.h"
#include "grader/intake/by_names.h"
#include "grader/intake/names.h"
#include "harness/base/file.h"

#include <string.h>

struct download_tally {
    struct download *download;
    size_t count;
    uint64_t unpacked;
};

static bool entry_list(const struct walk_entry *entry, void *context, struct error *error)
{
    struct download_tally *tally = context;
    const uint64_t largest = (uint64_t)DOWNLOAD_UNPACKED_LARGEST_GIB << 30;
    const char *path = tally->download->path;
    tally->unpacked += entry->costs_to_skip ? entry->size : 0;
    if (++tally->count > DOWNLOAD_ENTRIES_MOST)
        return error_input(error, "%s has more than %d files and folders", path,
                           DOWNLOAD_ENTRIES_MOST);
    if (tally->unpacked > largest)
        return error_input(error, "%s unpacks to more than %d GiB", path,
                           DOWNLOAD_UNPACKED_LARGEST_GIB);
    inventory_add(&tally->download->inventory, entry->path, entry->kind);
    return true;
}

struct walk download_walk(const struct download *download)
{
    return (struct walk){.path = download->path,
                         .bytes = download->unwrapped.data ? &download->unwrapped : NULL,
                         .leave_out = download->leave_out,
                         .encoding = download->encoding};
}

static bool download_list(struct download *download, struct error *error)
{
    struct download_tally tally = {.download = download};
    struct walk walk = download_walk(download);
    walk.visit = entry_list;
    walk.context = &tally;
    if (!walk_run(&walk, error))
        return false;
    inventory_sort(&download->inventory);
    if (!inventory_settle_by_names(&download->inventory))
        inventory_settle_by_folders(&download->inventory);
    return true;
}

/* The path of a plain download's only piece of work, if that is an archive. */
static const char *lone_archive(const struct inventory *inventory)
{
    const char *lone = NULL;
    for (guint i = 0; i < inventory->placements->len; i++) {
        const struct placement *placement = inventory->placements->pdata[i];
        enum file_role role =
            placement->kind == ENTRY_FILE ? path_role(placement->path) : FILE_OTHER;
        if (role == FILE_KERNEL || (role == FILE_ARCHIVE && lone))
            return NULL;
        if (role == FILE_ARCHIVE)
            lone = placement->path;
    }
    return inventory->site == SITE_PLAIN && inventory->found.attempts->len <= 1 ? lone : NULL;
}

struct extraction {
    const char *path;
    struct buffer *bytes;
};

static bool entry_extract(const struct walk_entry *entry, void *context, struct error *error)
{
    const struct extraction *wanted = context;
    return entry->kind != ENTRY_FILE || strcmp(entry->path, wanted->path) != 0 ||
           entry_read(entry, wanted->bytes, error);
}

/* An archive alone in a download is either a whole class, wrapped once more, or one student's. */
static void download_unwrap(struct download *download, const char *archive)
{
    struct error ignored; /* it is then read as one student's, and its fault reported as theirs */
    struct download inner = {.path = download->path,
                             .encoding = download->encoding,
                             .unwrapped = buffer_with_cap(DOWNLOAD_WRAPPED_LARGEST)};
    inventory_init(&inner.inventory, path_name(archive));
    struct extraction wanted = {archive, &inner.unwrapped};
    struct walk walk = download_walk(download);
    walk.visit = entry_extract;
    walk.context = &wanted;
    if (walk_run(&walk, &ignored) && inner.unwrapped.data && !inner.unwrapped.truncated &&
        download_list(&inner, &ignored) &&
        (inner.inventory.site != SITE_PLAIN || inner.inventory.found.attempts->len > 1)) {
        g_ptr_array_add(inner.inventory.found.notes,
                        g_strdup_printf("Took %s as the whole download.", archive));
        download_close(download);
        *download = inner;
        return;
    }
    download_close(&inner);
}

bool download_open(struct download *download, const char *path, const char *leave_out,
                   struct name_encoding *encoding, struct error *error)
{
    *download = (struct download){.path = path, .leave_out = leave_out, .encoding = encoding};
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autofree char *name = path_decode(path_name(absolute), encoding);
    inventory_init(&download->inventory, name);
    if (!download_list(download, error))
        return false;
    const char *archive = lone_archive(&download->inventory);
    if (archive)
        download_unwrap(download, archive);
    return true;
}

void download_close(struct download *download)
{
    inventory_free(&download->inventory);
    buffer_free(&download->unwrapped);
}
