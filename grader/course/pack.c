#include "grader/course/pack.h"

#include <archive.h>
#include <archive_entry.h>
#include <time.h>

#define PACK_LARGEST (16 * MIB)

static const struct {
    const char *ending;
    enum pack_format format;
} endings[] = {{".tar.gz", PACK_TAR_GZ}, {".tgz", PACK_TAR_GZ}, {".zip", PACK_ZIP}};

bool pack_format_of(const char *path, enum pack_format *format, struct error *error)
{
    g_autofree char *folded = g_ascii_strdown(path, -1);
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        if (g_str_has_suffix(folded, endings[i].ending)) {
            *format = endings[i].format;
            return true;
        }
    }
    return error_input(error, "%s: an archive's name must end in .tar.gz or .zip", path);
}

static la_ssize_t bytes_take(struct archive *archive, void *buffer, const void *bytes, size_t count)
{
    (void)archive;
    buffer_append(buffer, bytes, count);
    return (la_ssize_t)count;
}

static bool archive_start(struct archive *archive, enum pack_format format, struct buffer *out)
{
    bool chosen = format == PACK_ZIP
                      ? archive_write_set_format_zip(archive) == ARCHIVE_OK
                      : archive_write_set_format_pax_restricted(archive) == ARCHIVE_OK &&
                            archive_write_add_filter_gzip(archive) == ARCHIVE_OK;
    return chosen && archive_write_set_bytes_in_last_block(archive, 1) == ARCHIVE_OK &&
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

bool pack_save(const GPtrArray *files, const char *folder, const char *path, struct error *error)
{
    enum pack_format format;
    if (!pack_format_of(path, &format, error))
        return false;
    struct archive *archive = archive_write_new();
    if (!archive)
        return error_memory(error);
    struct buffer bytes = buffer_with_cap(PACK_LARGEST);
    bool ok = archive_start(archive, format, &bytes);
    for (guint i = 0; ok && i < files->len; i++)
        ok = archive_add(archive, folder, files->pdata[i]);
    if (!ok || archive_write_close(archive) != ARCHIVE_OK) {
        const char *cause = archive_error_string(archive);
        ok = error_system(error, "cannot pack %s: %s", path, cause ? cause : "out of memory");
    }
    archive_write_free(archive);
    ok = ok && buffer_check(&bytes, error) && file_replace(path, bytes.data, bytes.length, error);
    buffer_free(&bytes);
    return ok;
}
