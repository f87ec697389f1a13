#include "grader/intake/walk.h"

#include "grader/base/encoding.h"
#include "grader/intake/names.h"
#include "harness/base/file.h"
#include "harness/base/text.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fts.h>
#include <glib.h>
#include <locale.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define BLOCK_SIZE (64 * KIB)

/* Each part may be in an encoding of its own, as when an old zip was unpacked into a new folder. */
char *path_decode(const char *raw, struct name_encoding *encoding)
{
    g_auto(GStrv) parts = g_strsplit(raw, "/", -1);
    for (char **part = parts; *part; part++) {
        if (g_str_is_ascii(*part))
            continue;
        struct decoded decoded = text_from_bytes(*part, strlen(*part), encoding->given, "CP437");
        if (!decoded.text)
            continue;
        if (decoded.is_assumed && !encoding->notice)
            encoding->notice =
                encoding_notice("the names in the download", decoded.encoding, decoded.text);
        g_free(*part);
        *part = decoded.text;
    }
    g_autofree char *path = g_strjoinv("/", parts);
    return path_clean(path);
}

static bool entry_offer(const struct walk *walk, struct walk_entry entry, const char *raw_path,
                        struct error *error)
{
    char cut[ENTRY_PATH_LONGEST];
    text_copy(cut, sizeof cut, raw_path);
    g_autofree char *path =
        path_decode(strlen(raw_path) < sizeof cut ? raw_path : cut, walk->encoding);
    const char *git =
        g_str_has_suffix(path, "/.git") ? strrchr(path, '/') : strstr(path, "/.git/HEAD");
    if (git && !path_climbs(path)) {
        path[git - path] = '\0';
        entry.kind = ENTRY_CLONE;
    }
    /* Junk is passed off as the top folder, so that it still counts against limits. */
    if (!*path || path_is_junk(path)) {
        *path = '\0';
        entry.kind = ENTRY_FOLDER;
    }
    entry.path = path;
    return walk->visit(&entry, walk->context, error);
}

static bool is_left_out(const struct walk *walk, const struct stat *status)
{
    struct stat other;
    return walk->leave_out && stat(walk->leave_out, &other) == 0 &&
           other.st_dev == status->st_dev && other.st_ino == status->st_ino;
}

/* Offers one name on disk, and keeps the walk out of a folder that is not to be entered. */
static bool disk_offer(const struct walk *walk, FTS *tree, FTSENT *found, struct error *error)
{
    const char *inner = found->fts_path + strlen(walk->path);
    struct walk_entry entry = {.kind = ENTRY_LINK, .disk_path = found->fts_path};
    if (found->fts_info == FTS_F) {
        entry.kind = ENTRY_FILE;
        entry.size = (uint64_t)found->fts_statp->st_size;
    } else if (found->fts_info == FTS_D && access(found->fts_path, R_OK | X_OK) == 0) {
        entry.kind = ENTRY_FOLDER;
    }
    g_autofree char *name = path_clean(found->fts_name);
    bool is_offered = entry.kind != ENTRY_FOLDER || !is_left_out(walk, found->fts_statp);
    if (entry.kind != ENTRY_FOLDER || !is_offered || path_is_junk(name) ||
        strlen(inner) >= ENTRY_PATH_LONGEST)
        (void)fts_set(tree, found, FTS_SKIP);
    return !is_offered || entry_offer(walk, entry, inner + (*inner == '/'), error);
}

static bool folder_walk(const struct walk *walk, struct error *error)
{
    char *const tops[] = {(char *)walk->path, NULL};
    FTS *tree = fts_open(tops, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, NULL);
    if (!tree)
        return error_errno(error, "cannot read %s", walk->path);
    bool ok = true;
    for (FTSENT *found; ok && (errno = 0, found = fts_read(tree));)
        ok = found->fts_level == 0 || found->fts_info == FTS_DP ||
             disk_offer(walk, tree, found, error);
    ok = ok && (errno == 0 || error_errno(error, "cannot read %s", walk->path));
    (void)fts_close(tree);
    return ok;
}

static const char *archive_cause(struct archive *archive)
{
    const char *cause = archive_error_string(archive);
    return cause ? cause : "it is damaged";
}

static bool archive_start(struct archive *archive, const struct walk *walk)
{
    /* Not "all": that would run outside programs, and read a zip whose end is lost as if whole. */
    static int (*const supports[])(struct archive *) = {
        archive_read_support_format_zip_seekable, archive_read_support_format_tar,
        archive_read_support_format_7zip,         archive_read_support_format_rar,
        archive_read_support_format_rar5,         archive_read_support_filter_gzip,
        archive_read_support_filter_bzip2,        archive_read_support_filter_xz,
        archive_read_support_filter_zstd};
    for (size_t i = 0; i < COUNT_OF(supports); i++)
        if (supports[i](archive) < ARCHIVE_WARN)
            return false;
    if (walk->lone_name && archive_read_support_format_raw(archive) != ARCHIVE_OK)
        return false;
    if (walk->bytes)
        return archive_read_open_memory(archive, buffer_text(walk->bytes), walk->bytes->length) ==
               ARCHIVE_OK;
    return archive_read_open_filename(archive, walk->path, BLOCK_SIZE) == ARCHIVE_OK;
}

static enum entry_kind header_kind(struct archive_entry *header)
{
    if (archive_entry_filetype(header) == AE_IFDIR)
        return ENTRY_FOLDER;
    return archive_entry_filetype(header) == AE_IFREG && !archive_entry_hardlink(header)
               ? ENTRY_FILE
               : ENTRY_LINK;
}

static bool archive_visit(struct archive *archive, const struct walk *walk, struct error *error)
{
    if (!archive_start(archive, walk))
        return error_input(error, "%s is not a whole zip, tar, 7z or rar archive (%s)", walk->path,
                           archive_cause(archive));
    for (;;) {
        struct archive_entry *header = NULL;
        int status = archive_read_next_header(archive, &header);
        if (status == ARCHIVE_EOF)
            return true;
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
            return error_input(error, "%s cannot be read to its end (%s)", walk->path,
                               archive_cause(archive));
        bool is_lone = archive_format(archive) == ARCHIVE_FORMAT_RAW;
        const char *name = is_lone ? walk->lone_name : archive_entry_pathname(header);
        bool is_zip = archive_format(archive) == ARCHIVE_FORMAT_ZIP;
        struct walk_entry entry = {.kind = header_kind(header),
                                   .size = (uint64_t)MAX_OF(archive_entry_size(header), 0),
                                   .costs_to_skip = !is_zip || archive_filter_count(archive) > 1,
                                   .is_lone = is_lone,
                                   .archive = archive};
        if (!entry_offer(walk, entry, name ? name : "(unreadable name)", error))
            return false;
    }
}

static bool archive_walk(const struct walk *walk, struct error *error)
{
    struct archive *archive = archive_read_new();
    if (!archive)
        return error_memory(error);
    /* libarchive converts names to the locale's encoding, and drops those that do not fit. */
    locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    locale_t before = uselocale(unicode);
    bool ok = archive_visit(archive, walk, error);
    archive_read_free(archive);
    uselocale(before);
    if (unicode)
        freelocale(unicode);
    return ok;
}

bool walk_run(const struct walk *walk, struct error *error)
{
    if (walk->bytes)
        return archive_walk(walk, error);
    if (access(walk->path, R_OK) != 0)
        return error_errno(error, "cannot read %s", walk->path);
    if (path_is_folder(walk->path))
        return folder_walk(walk, error);
    return path_is_file(walk->path)
               ? archive_walk(walk, error)
               : error_input(error, "%s is neither a folder nor a file", walk->path);
}

bool entry_read(const struct walk_entry *entry, struct buffer *out, struct error *error)
{
    if (entry->size > out->cap) {
        out->truncated = true;
        return true;
    }
    if (!entry->archive)
        return file_read(entry->disk_path, out, error);
    while (!out->truncated && !out->out_of_memory) {
        char block[16 * KIB];
        la_ssize_t count = archive_read_data(entry->archive, block, sizeof block);
        if (count < 0)
            return error_input(error, "%s cannot be unpacked (%s)", entry->path,
                               archive_cause(entry->archive));
        if (count == 0)
            break;
        buffer_append(out, block, (size_t)count);
    }
    return !out->out_of_memory || error_memory(error);
}
