#include "grader/intake/unpack.h"

#include "grader/base/pattern.h"
#include "harness/base/file.h"
#include "harness/source/source.h"

#include <string.h>
#include <unistd.h>

#define NOTES_MOST 8

/* Where an entry lies: in the download itself, or `depth` archives down. */
struct entry_position {
    struct unpacker *unpacker;
    const char *path;
    const char *origin;
    int64_t sequence;
    int depth;
};

FILE *spool_open(struct error *error)
{
    g_autofree char *path = NULL;
    int descriptor = g_file_open_tmp("gemmgrade-intake-XXXXXX", &path, NULL);
    FILE *spool = descriptor >= 0 && unlink(path) == 0 ? fdopen(descriptor, "w+") : NULL;
    if (!spool)
        error_set(error, ERROR_SYSTEM, "cannot make a temporary file in %s", g_get_tmp_dir());
    if (!spool && descriptor >= 0)
        close(descriptor);
    return spool;
}

char *source_text(const char *bytes, size_t size)
{
    struct error ignored; /* the harness explains such a file to the student */
    struct buffer text = buffer_with_cap(2 * SOURCE_LARGEST);
    (void)text_decode(bytes, size, &text, &ignored);
    char *valid = g_utf8_make_valid(buffer_text(&text), (gssize)text.length);
    buffer_free(&text);
    return valid;
}

static void unpacked_file_free(void *pointer)
{
    struct unpacked_file *file = pointer;
    g_free(file->path);
    g_free(file->origin);
    g_free(file);
}

struct unpacker *unpacker_new(struct attempt *attempt, FILE *spool, struct name_encoding *encoding,
                              const struct language_list *accepted)
{
    struct unpacker *unpacker = g_new(struct unpacker, 1);
    *unpacker = (struct unpacker){.attempt = attempt,
                                  .spool = spool,
                                  .encoding = encoding,
                                  .accepted = accepted,
                                  .files = g_ptr_array_new_with_free_func(unpacked_file_free)};
    return unpacker;
}

void unpacker_free(void *pointer)
{
    struct unpacker *unpacker = pointer;
    g_ptr_array_unref(unpacker->files);
    g_free(unpacker);
}

bool attempt_refuse(struct attempt *attempt, const struct error *error)
{
    attempt->state = ATTEMPT_REFUSED;
    attempt_text_set(&attempt->problem, "%s", error->message);
    return error->kind != ERROR_SYSTEM;
}

static void unpacker_note(struct unpacker *unpacker, const char *name, const char *cause)
{
    if (unpacker->note_count++ < NOTES_MOST)
        attempt_note(unpacker->attempt, "Left out %s: %s.", name, cause);
}

static bool source_keep(const struct entry_position *at, enum file_role role,
                        const struct buffer *bytes, struct error *error)
{
    struct unpacker *unpacker = at->unpacker;
    size_t size = bytes->truncated ? 0 : bytes->length;
    unpacker->spooled += bytes->length;
    if (unpacker->spooled > UNPACK_SOURCES_LARGEST)
        return error_submission(error, "its source files come to more than %zu MiB",
                                UNPACK_SOURCES_LARGEST / MIB);
    struct unpacked_file *file = g_new(struct unpacked_file, 1);
    *file = (struct unpacked_file){g_strdup(at->path), g_strdup(at->origin),    role, at->sequence,
                                   bytes->truncated,   ftello(unpacker->spool), size};
    g_ptr_array_add(unpacker->files, file);
    if (file->offset < 0 || fwrite(buffer_text(bytes), 1, size, unpacker->spool) != size ||
        fflush(unpacker->spool) != 0)
        return error_system(error, "cannot write a temporary file in %s; is that disk full?",
                            g_get_tmp_dir());
    return true;
}

/* Most such files are notes or timings, so one that cannot be read is nobody's fault. */
static bool text_take(const struct entry_position *at, const struct walk_entry *entry,
                      struct error *error)
{
    static struct pattern kernel = {
        .text = "(?m)^[ \\t]*(__)?kernel\\b[^\"{;]{0,200}\\bvoid\\s+sgemm\\s*\\("};
    struct buffer bytes = buffer_with_cap(SOURCE_LARGEST);
    bool is_read = entry_read(entry, &bytes, error);
    g_autofree char *text = source_text(buffer_text(&bytes), bytes.length);
    bool ok = is_read ? bytes.truncated || !pattern_matches(&kernel, text) ||
                            source_keep(at, FILE_STAND_IN, &bytes, error)
                      : error->kind != ERROR_SYSTEM;
    buffer_free(&bytes);
    return ok;
}

static bool unpacked_count(struct unpacker *unpacker, uint64_t size, struct error *error)
{
    unpacker->unpacked += MIN_OF(size, UNPACK_TOTAL_LARGEST + 1);
    return unpacker->unpacked <= UNPACK_TOTAL_LARGEST ||
           error_submission(error, "it unpacks to more than %zu MiB", UNPACK_TOTAL_LARGEST / MIB);
}

static bool entry_take(const struct entry_position *at, const struct walk_entry *entry,
                       struct error *error);

static bool inner_visit(const struct walk_entry *entry, void *context, struct error *error)
{
    const struct entry_position *outer = context;
    g_autofree char *path = entry->is_lone ? path_uncompressed(outer->path)
                                           : g_strjoin("/", outer->path, entry->path, NULL);
    g_autofree char *origin =
        g_strjoin("/", outer->origin, entry->is_lone ? NULL : entry->path, NULL);
    struct entry_position at = {outer->unpacker, path, origin, outer->sequence, outer->depth + 1};
    return unpacked_count(at.unpacker, entry->size, error) && entry_take(&at, entry, error);
}

static bool archive_take(const struct entry_position *at, const struct buffer *bytes,
                         struct error *error)
{
    if (bytes->truncated)
        return error_submission(error, "%s is larger than %zu MiB", at->path,
                                UNPACK_ARCHIVE_LARGEST / MIB);
    if (at->depth >= UNPACK_NESTING_MOST)
        return error_submission(error, "its archives are nested more than %d deep",
                                UNPACK_NESTING_MOST);
    struct entry_position outer = *at;
    struct walk walk = {.path = "it",
                        .bytes = bytes,
                        .encoding = at->unpacker->encoding,
                        .visit = inner_visit,
                        .context = &outer};
    g_autofree char *lone_name = path_uncompressed(path_name(at->path));
    /* Any bytes pass for one file, a damaged archive's too, so only these names may be one. */
    if (!path_is_archive(lone_name))
        walk.lone_name = lone_name;
    if (!unpacked_count(at->unpacker, bytes->length, error))
        return false;
    if (walk_run(&walk, error))
        return true;
    if (error->kind != ERROR_INPUT)
        return false;
    at->unpacker->has_unopened = true;
    unpacker_note(at->unpacker, at->path, error->message);
    return true;
}

/* A refusal is ERROR_SUBMISSION, and a damaged archive ERROR_INPUT. */
static bool entry_take(const struct entry_position *at, const struct walk_entry *entry,
                       struct error *error)
{
    struct unpacker *unpacker = at->unpacker;
    enum file_role role = path_role(at->path, unpacker->accepted);
    if (++unpacker->entry_count > UNPACK_ENTRIES_MOST)
        return error_submission(error, "it has more than %d files and folders",
                                UNPACK_ENTRIES_MOST);
    if (path_climbs(entry->path))
        return error_submission(error, "the path %s climbs out of its folder", entry->path);
    if (entry->kind == ENTRY_LINK &&
        (role != FILE_OTHER || strcmp(at->path, unpacker->attempt->id) == 0))
        return error_submission(error, "%s is a link or a special file", at->path);
    if (entry->kind == ENTRY_LINK)
        unpacker_note(unpacker, at->path, "it is a link, a special file or a locked folder");
    if (entry->kind != ENTRY_FILE)
        return true;
    if (role == FILE_OTHER)
        return !path_is_text(at->path) || text_take(at, entry, error);
    struct buffer bytes =
        buffer_with_cap(role == FILE_ARCHIVE ? UNPACK_ARCHIVE_LARGEST : SOURCE_LARGEST);
    bool ok = entry_read(entry, &bytes, error) &&
              (role == FILE_ARCHIVE ? archive_take(at, &bytes, error)
                                    : source_keep(at, role, &bytes, error));
    buffer_free(&bytes);
    return ok;
}

bool unpacker_add(struct unpacker *unpacker, const struct walk_entry *entry,
                  const struct placement *placement, struct error *error)
{
    struct attempt *attempt = unpacker->attempt;
    if (*placement->inner && entry->kind != ENTRY_FOLDER && entry->kind != ENTRY_CLONE &&
        (!*attempt->origin || strcmp(entry->path, attempt->origin) < 0))
        attempt_text_set(&attempt->origin, "%s", entry->path);
    struct entry_position at = {unpacker, placement->inner, entry->path, placement->sequence, 0};
    return attempt->state == ATTEMPT_REFUSED || entry_take(&at, entry, error) ||
           attempt_refuse(attempt, error);
}

char *unpacker_read(const struct unpacker *unpacker, const struct unpacked_file *file,
                    struct error *error)
{
    g_autofree char *bytes = g_malloc0(file->size + 1);
    if (pread(fileno(unpacker->spool), bytes, file->size, file->offset) == (ssize_t)file->size)
        return g_steal_pointer(&bytes);
    error_set(error, ERROR_SYSTEM, "cannot read back a temporary file in %s", g_get_tmp_dir());
    return NULL;
}
