#include "grader/intake/select.h"

#include "grader/base/pattern.h"
#include "grader/intake/candidates.h"
#include "harness/source/source.h"

#include <string.h>

#define RIVALS_NAMED_MOST 4
#define INCLUDES_MOST 256

struct picker {
    struct unpacker *unpacker;
    GPtrArray *files; /* of struct stored_file */
    GArray *candidates;
    const struct candidate *kernel;
    size_t size;
    int includes;
};

static struct candidate *candidate_at(const struct picker *picker, guint index)
{
    return &g_array_index(picker->candidates, struct candidate, index);
}

static bool includes_take(struct picker *picker, const struct stored_file *file,
                          struct error *error);

static bool candidate_take(struct picker *picker, struct candidate *candidate, const char *name,
                           struct error *error)
{
    picker->size += candidate->file->size;
    if (candidate->file->too_large || picker->size > SOURCE_LARGEST)
        return error_submission(error, "the kernel and its headers come to more than %zu MiB",
                                SOURCE_LARGEST / MIB);
    if (picker->files->len == SOURCE_FILES_MOST)
        return error_submission(error, "the kernel and its headers are more than %d files",
                                SOURCE_FILES_MOST);
    g_autofree char *bytes = unpacker_read(picker->unpacker, candidate->file, error);
    if (!bytes)
        return false;
    stored_files_put(picker->files, name, bytes, candidate->file->size);
    candidate->taken = true;
    return includes_take(picker, stored_files_find(picker->files, name), error);
}

/* How well a file fits a name, as a score: sites rename files, and flatten folders. */
enum {
    FIT_NONE = 0,
    FIT_ELSEWHERE = 1,
    FIT_RENAMED = 2,
    FIT_EXACT = 3
};

struct companion {
    struct candidate *candidate;
    int fit;
};

/* The file that `name` means, seen from the kernel's folder; never one of another kernel's. */
static struct companion companion_find(const struct picker *picker, const char *name)
{
    g_autofree char *joined = g_build_filename(picker->kernel->folder, name, NULL);
    g_autofree char *path = path_clean(joined);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *original = path_original_name(name);
    struct companion best = {0};
    for (guint i = 1; i < picker->candidates->len; i++) {
        struct candidate *candidate = candidate_at(picker, i);
        if (strcmp(candidate->name, original) != 0)
            continue;
        int fit = FIT_NONE;
        /* Where uploads are numbered, the latest comes first, and is the one that was renamed. */
        bool is_exact = strcmp(candidate->file->path, path) == 0 && candidate->file->sequence == 0;
        if (strcmp(candidate->folder, folder) == 0)
            fit = is_exact ? FIT_EXACT : FIT_RENAMED;
        else if (!candidate->is_aside && !candidate->has_rival)
            fit = FIT_ELSEWHERE;
        if (fit > best.fit)
            best = (struct companion){candidate, fit};
    }
    return best;
}

static bool companion_take(struct picker *picker, const char *name, struct error *error)
{
    /* No folder in it has a dot, and the file has one, so that no name is both. */
    static struct pattern safe = {.text = "^(?=.{1,100}$)([^./:]+/)*[^./:][^/:]*\\.[a-z]+$"};
    if (!pattern_matches(&safe, name) || strlen(name) > ATTEMPT_ID_LONGEST ||
        name_is_kernel_file(name) || stored_files_find(picker->files, name))
        return true;
    struct companion found = companion_find(picker, name);
    struct candidate *candidate = found.candidate;
    if (!candidate)
        return true;
    if (found.fit == FIT_ELSEWHERE)
        attempt_note(picker->unpacker->attempt, "Took %s, from another folder, as %s.",
                     candidate->file->path, name);
    return candidate_take(picker, candidate, name, error);
}

/* "" if it leaves the kernel's folder, which shows under a made-up top folder. */
static char *include_resolve(const char *folder, const char *typed)
{
    g_autofree char *rooted = g_strconcat("/top/", folder, NULL);
    g_autofree char *resolved = g_canonicalize_filename(typed, rooted);
    return path_clean(text_starts_with(resolved, "/top/") ? resolved + strlen("/top/") : "");
}

/* The harness looks beside the including file, and then beside the kernel. */
static bool includes_take(struct picker *picker, const struct stored_file *file,
                          struct error *error)
{
    /* A macro may name the file, as in #define TUNING "tiles.h" or #include QUOTED(tiles.h). */
    static struct pattern include = {
        .text = "#[ \\t]*(?|include[ \\t]*[\"<](?<name>[^\">\\n]{1,200})[\">]"
                "|(?:define|include)[ "
                "\\t][^\\n/]{0,200}?[\"<(](?<name>[\\w./-]{1,200}\\.[a-z]+)[\">)])"};
    g_autofree char *text = source_text(file->data, file->size);
    g_autofree char *folder = g_path_get_dirname(file->name);
    g_autoptr(GMatchInfo) match = pattern_match(&include, text);
    for (bool more = match; more && picker->includes++ < INCLUDES_MOST;
         more = g_match_info_next(match, NULL)) {
        g_autofree char *typed = match_group(match, "name");
        g_autofree char *beside = include_resolve(folder, typed);
        g_autofree char *at_top = include_resolve(".", typed);
        bool is_beside = companion_find(picker, beside).fit >= companion_find(picker, at_top).fit;
        if (!companion_take(picker, is_beside ? beside : at_top, error))
            return false;
    }
    return true;
}

static void choice_note(const struct picker *picker)
{
    const struct candidate *kernel = picker->kernel;
    g_autoptr(GString) rivals = g_string_new(NULL);
    size_t count = 0;
    for (guint i = 1; i < picker->candidates->len; i++) {
        const struct candidate *other = candidate_at(picker, i);
        bool matters = could_be_kernel(other) || text_starts_with(other->name, "launch");
        if (matters && !other->taken && other->is_aside <= kernel->is_aside &&
            ++count <= RIVALS_NAMED_MOST)
            g_string_append_printf(rivals, "%s%s", count > 1 ? ", " : ", and left out ",
                                   other->file->path);
    }
    if (count > RIVALS_NAMED_MOST)
        g_string_append_printf(rivals, " and %zu more", count - RIVALS_NAMED_MOST);
    if (count > 0 || kernel->is_aside || kernel->file->role != FILE_KERNEL)
        attempt_note(picker->unpacker->attempt, "Took %s as the kernel%s.", kernel->file->path,
                     rivals->str);
}

static bool kernel_pick(struct picker *picker, struct error *error)
{
    struct attempt *attempt = picker->unpacker->attempt;
    picker->kernel = candidate_at(picker, 0);
    attempt_text_set(&attempt->origin, "%s", picker->kernel->file->origin);
    if (!candidate_take(picker, candidate_at(picker, 0), picker->kernel->language->kernel_file,
                        error) ||
        !companion_take(picker, LAUNCH_HEADER, error) || !stored_files_check(picker->files, error))
        return false;
    choice_note(picker);
    attempt->state = ATTEMPT_READY;
    attempt->source = stored_files_hash(picker->files);
    if (picker->kernel->is_skeleton) {
        attempt_text_set(&attempt->problem, "its kernel is the skeleton, unchanged");
        attempt_note(attempt, "The kernel is the skeleton, unchanged.");
    }
    return true;
}

static bool absence_explain(const struct unpacker *unpacker, struct error *error)
{
    struct attempt *attempt = unpacker->attempt;
    char endings[32] = "";
    for (size_t i = 0; i < unpacker->accepted->count; i++)
        text_join(endings, sizeof endings, " or ", languages[unpacker->accepted->ids[i]].ending);
    if (*attempt->origin)
        attempt_text_set(&attempt->problem,
                         "no kernel (a %s file) is among what was handed in, such as %s", endings,
                         path_name(attempt->origin));
    else
        attempt_text_set(&attempt->problem, "no file was handed in");
    return !unpacker->has_unopened ||
           error_submission(error,
                            "an archive in it cannot be opened, and no kernel lies outside that");
}

bool files_select(struct unpacker *unpacker, const char *const *skeletons, GPtrArray *files,
                  struct error *error)
{
    if (unpacker->attempt->state == ATTEMPT_REFUSED)
        return true;
    g_autoptr(GArray) candidates = candidates_rank(unpacker, skeletons, error);
    if (!candidates)
        return false;
    struct picker picker = {.unpacker = unpacker, .files = files, .candidates = candidates};
    bool has_kernel = candidates->len > 0 && could_be_kernel(candidate_at(&picker, 0));
    if (has_kernel ? kernel_pick(&picker, error) : absence_explain(unpacker, error))
        return true;
    g_ptr_array_set_size(files, 0);
    return attempt_refuse(unpacker->attempt, error);
}
