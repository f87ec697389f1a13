#include "tests/support/archives.h"

#include "harness/base/file.h"
#include "tests/support/support.h"

#include <archive.h>
#include <archive_entry.h>
#include <locale.h>
#include <unistd.h>

static const char *packed_bytes(const struct packed *entry, size_t *size)
{
    char *bytes = NULL;
    *size = entry->text ? strlen(entry->text) : entry->zeros;
    if (entry->file)
        ck_assert(g_file_get_contents(entry->file, &bytes, size, NULL));
    else if (!entry->text)
        bytes = g_malloc0(*size + 1);
    return bytes ? test_keep(bytes) : entry->text;
}

static void entry_write(struct archive *archive, const struct packed *entry)
{
    size_t size = 0;
    const char *bytes = packed_bytes(entry, &size);
    struct archive_entry *header = archive_entry_new();
    archive_entry_copy_pathname(header, entry->name);
    archive_entry_set_filetype(header, g_str_has_suffix(entry->name, "/") ? AE_IFDIR : AE_IFREG);
    archive_entry_set_perm(header, 0755);
    archive_entry_set_size(header, (la_int64_t)size);
    if (entry->link) {
        archive_entry_set_filetype(header, AE_IFLNK);
        archive_entry_copy_symlink(header, entry->link);
    }
    ck_assert_int_ge(archive_write_header(archive, header), ARCHIVE_WARN);
    if (size > 0)
        ck_assert_int_eq(archive_write_data(archive, bytes, size), size);
    archive_entry_free(header);
}

const char *archive_make(const char *name, const struct packed *entries)
{
    const char *path = scratch_write(name, "");
    ck_assert_ptr_nonnull(setlocale(LC_CTYPE, strstr(name, "utf8") ? "C.UTF-8" : "C"));
    struct archive *archive = archive_write_new();
    ck_assert_int_eq(archive_write_set_format_filter_by_ext(archive, name), ARCHIVE_OK);
    ck_assert_int_eq(archive_write_open_filename(archive, path), ARCHIVE_OK);
    for (const struct packed *entry = entries; entry->name; entry++)
        entry_write(archive, entry);
    ck_assert_int_eq(archive_write_free(archive), ARCHIVE_OK);
    ck_assert_ptr_nonnull(setlocale(LC_CTYPE, "C"));
    return path;
}

const char *folder_make(const char *name, const struct packed *entries)
{
    for (const struct packed *entry = entries; entry->name; entry++) {
        struct error error;
        const char *inner = test_format("%s/%s", name, entry->name);
        if (g_str_has_suffix(inner, "/")) {
            assert_ok(folder_create(scratch_path(inner), &error), error);
            continue;
        }
        size_t size = 0;
        const char *bytes = packed_bytes(entry, &size);
        const char *path = scratch_write_bytes(inner, bytes, size);
        if (entry->link)
            ck_assert(unlink(path) == 0 && symlink(entry->link, path) == 0);
    }
    return scratch_path(name);
}

const char *archive_first_text(const char *path)
{
    struct archive *archive = archive_read_new();
    struct archive_entry *header = NULL;
    archive_read_support_format_all(archive);
    archive_read_support_filter_all(archive);
    ck_assert_int_eq(archive_read_open_filename(archive, path, 4096), ARCHIVE_OK);
    ck_assert_int_eq(archive_read_next_header(archive, &header), ARCHIVE_OK);
    char *text = test_keep(g_malloc0((size_t)archive_entry_size(header) + 1));
    ck_assert_int_ge(archive_read_data(archive, text, (size_t)archive_entry_size(header)), 0);
    archive_read_free(archive);
    return text;
}
