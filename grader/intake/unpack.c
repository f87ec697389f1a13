#include "grader/intake/unpack.h"

#include "grader/base/pattern.h"
#include "harness/base/file.h"
#include "harness/source/source.h"

#include <string.h>
#include <unistd.h>

#define NOTES_MOST 8

/* Where an entry lies: in the download itself, or `depth` archives down. */
struct position {
    struct bundle *bundle;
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

static void bundle_file_free(void *pointer)
{
    struct bundle_file *file = pointer;
    g_free(file->path);
    g_free(file->origin);
    g_free(file);
}

void bundle_init(struct bundle *bundle, const char *id, FILE *spool)
{
    *bundle = (struct bundle){.id = id,
                              .spool = spool,
                              .files = g_ptr_array_new_with_free_func(bundle_file_free),
                              .notes = g_ptr_array_new_with_free_func(g_free)};
}

void bundle_free(struct bundle *bundle)
{
    g_ptr_array_unref(bundle->files);
    g_ptr_array_unref(bundle->notes);
    g_free(bundle->first);
    g_free(bundle->refusal);
}

static void bundle_note(struct bundle *bundle, const char *name, const char *cause)
{
    if (bundle->notes->len >= NOTES_MOST)
        return;
    char *note = g_strdup_printf("Left out %s: %s.", name, cause);
    text_make_safe_line(note);
    g_ptr_array_add(bundle->notes, note);
}

static bool source_keep(const struct position *at, enum file_role role, const struct buffer *bytes,
                        struct error *error)
{
    struct bundle *bundle = at->bundle;
    size_t size = bytes->truncated ? 0 : bytes->length;
    bundle->spooled += bytes->length;
    if (bundle->spooled > BUNDLE_SOURCES_LARGEST)
        return error_submission(error, "its source files come to more than %zu MiB",
                                BUNDLE_SOURCES_LARGEST / MIB);
    struct bundle_file *file = g_new(struct bundle_file, 1);
    *file = (struct bundle_file){g_strdup(at->path), g_strdup(at->origin),  role, at->sequence,
                                 bytes->truncated,   ftello(bundle->spool), size};
    g_ptr_array_add(bundle->files, file);
    if (file->offset < 0 || fwrite(buffer_text(bytes), 1, size, bundle->spool) != size ||
        fflush(bundle->spool) != 0)
        return error_system(error, "cannot write a temporary file in %s; is that disk full?",
                            g_get_tmp_dir());
    return true;
}

/* Most such files are notes or timings, so one that cannot be read is nobody's fault. */
static bool text_take(const struct position *at, const struct entry *entry, struct error *error)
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

static bool unpacked_count(struct bundle *bundle, uint64_t size, struct error *error)
{
    bundle->unpacked += MIN_OF(size, BUNDLE_UNPACKED_LARGEST + 1);
    return bundle->unpacked <= BUNDLE_UNPACKED_LARGEST ||
           error_submission(error, "it unpacks to more than %zu MiB",
                            BUNDLE_UNPACKED_LARGEST / MIB);
}

static bool entry_take(const struct position *at, const struct entry *entry, struct error *error);

static bool inner_visit(const struct entry *entry, void *context, struct error *error)
{
    const struct position *outer = context;
    g_autofree char *path = entry->is_lone ? path_uncompressed(outer->path)
                                           : g_strjoin("/", outer->path, entry->path, NULL);
    g_autofree char *origin =
        g_strjoin("/", outer->origin, entry->is_lone ? NULL : entry->path, NULL);
    struct position at = {outer->bundle, path, origin, outer->sequence, outer->depth + 1};
    return unpacked_count(at.bundle, entry->size, error) && entry_take(&at, entry, error);
}

static bool archive_take(const struct position *at, const struct buffer *bytes, struct error *error)
{
    if (bytes->truncated)
        return error_submission(error, "%s is larger than %zu MiB", at->path,
                                BUNDLE_ARCHIVE_LARGEST / MIB);
    if (at->depth >= BUNDLE_NESTING_MOST)
        return error_submission(error, "its archives are nested more than %d deep",
                                BUNDLE_NESTING_MOST);
    struct position outer = *at;
    struct walk walk = {.path = "it", .bytes = bytes, .visit = inner_visit, .context = &outer};
    g_autofree char *lone_name = path_uncompressed(path_name(at->path));
    /* Any bytes pass for one file, a damaged archive's too, so only these names may be one. */
    if (path_role(lone_name) != FILE_ARCHIVE)
        walk.lone_name = lone_name;
    if (!unpacked_count(at->bundle, bytes->length, error))
        return false;
    if (walk_run(&walk, error))
        return true;
    if (error->kind != ERROR_INPUT)
        return false;
    at->bundle->has_unopened = true;
    bundle_note(at->bundle, at->path, error->message);
    return true;
}

/* A refusal is ERROR_SUBMISSION, and a damaged archive ERROR_INPUT. */
static bool entry_take(const struct position *at, const struct entry *entry, struct error *error)
{
    struct bundle *bundle = at->bundle;
    enum file_role role = path_role(at->path);
    if (++bundle->entry_count > BUNDLE_ENTRIES_MOST)
        return error_submission(error, "it has more than %d files and folders",
                                BUNDLE_ENTRIES_MOST);
    if (path_climbs(entry->path))
        return error_submission(error, "the path %s climbs out of its folder", entry->path);
    if (entry->kind == ENTRY_LINK && (role != FILE_OTHER || strcmp(at->path, at->bundle->id) == 0))
        return error_submission(error, "%s is a link or a special file", at->path);
    if (entry->kind == ENTRY_LINK)
        bundle_note(bundle, at->path, "it is a link, a special file or a locked folder");
    if (entry->kind != ENTRY_FILE)
        return true;
    if (role == FILE_OTHER)
        return !path_is_text(at->path) || text_take(at, entry, error);
    struct buffer bytes =
        buffer_with_cap(role == FILE_ARCHIVE ? BUNDLE_ARCHIVE_LARGEST : SOURCE_LARGEST);
    bool ok = entry_read(entry, &bytes, error) &&
              (role == FILE_ARCHIVE ? archive_take(at, &bytes, error)
                                    : source_keep(at, role, &bytes, error));
    buffer_free(&bytes);
    return ok;
}

bool bundle_add(struct bundle *bundle, const struct entry *entry, const struct placement *placement,
                struct error *error)
{
    if (*placement->inner && entry->kind != ENTRY_FOLDER && entry->kind != ENTRY_CLONE &&
        (!bundle->first || strcmp(entry->path, bundle->first) < 0)) {
        g_free(bundle->first);
        bundle->first = g_strdup(entry->path);
    }
    struct position at = {bundle, placement->inner, entry->path, placement->sequence, 0};
    if (bundle->refusal || entry_take(&at, entry, error))
        return true;
    if (error->kind == ERROR_SYSTEM)
        return false;
    bundle->refusal = g_strdup(error->message);
    text_make_safe_line(bundle->refusal);
    return true;
}

char *bundle_read(const struct bundle *bundle, const struct bundle_file *file, struct error *error)
{
    g_autofree char *bytes = g_malloc0(file->size + 1);
    if (pread(fileno(bundle->spool), bytes, file->size, file->offset) == (ssize_t)file->size)
        return g_steal_pointer(&bytes);
    error_set(error, ERROR_SYSTEM, "cannot read back a temporary file in %s", g_get_tmp_dir());
    return NULL;
}
