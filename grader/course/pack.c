#include "grader/course/pack.h"

#include <archive.h>
#include <archive_entry.h>
#include <time.h>

static la_ssize_t bytes_take(struct archive *archive, void *buffer, const void *bytes, size_t count)
{
    (void)archive;
    buffer_append(buffer, bytes, count);
    return (la_ssize_t)count;
}

static bool archive_start(struct archive *archive, const char *name, struct buffer *out)
{
    g_autofree char *folded = g_ascii_strdown(name, -1);
    return archive_write_set_format_filter_by_ext(archive, folded) == ARCHIVE_OK &&
           archive_write_set_bytes_in_last_block(archive, 1) == ARCHIVE_OK &&
           archive_write_open(archive, out, NULL, bytes_take, NULL) == ARCHIVE_OK;
}

static bool archive_add(struct archive *archive, const char *folder, const struct stored_file *file)
{
    struct archive_entry *entry = archive_entry_new();
    if (!entry)
        return false;
    g_autofree char *path = g_build_filename(folder, file->name, NULL);
    archive_entry_set_pathname(entry, path);
    archive_entry_set_filetype(entry, AE_IFREG);
    archive_entry_set_perm(entry, text_starts_with(file->data, "#!") ? 0755 : 0644);
    archive_entry_set_size(entry, (la_int64_t)file->size);
    archive_entry_set_mtime(entry, time(NULL), 0);
    bool ok = archive_write_header(archive, entry) == ARCHIVE_OK &&
              archive_write_data(archive, file->data, file->size) == (la_ssize_t)file->size;
    archive_entry_free(entry);
    return ok;
}

bool pack_write(const GPtrArray *files, const char *folder, const char *name, struct buffer *out,
                struct error *error)
{
    struct archive *archive = archive_write_new();
    if (!archive)
        return error_memory(error);
    bool ok = archive_start(archive, name, out);
    for (guint i = 0; ok && i < files->len; i++)
        ok = archive_add(archive, folder, files->pdata[i]);
    if (!ok || archive_write_close(archive) != ARCHIVE_OK) {
        const char *cause = archive_error_string(archive);
        ok = error_system(error, "cannot pack %s: %s", name, cause ? cause : "out of memory");
    }
    archive_write_free(archive);
    return ok && buffer_check(out, error);
}
