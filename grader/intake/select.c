#include "grader/intake/select.h"

#include "grader/base/pattern.h"
#include "grader/intake/candidates.h"
#include "harness/source/source.h"

#include <string.h>

#define RIVALS_NAMED_MOST 4
#define INCLUDES_MOST 256

struct picker {
    struct bundle *bundle;
    struct selection *selection;
    GArray *candidates;
    const struct candidate *kernel;
    size_t size;
    int includes;
};

static struct candidate *candidate_at(const struct picker *picker, guint index)
{
    return &g_array_index(picker->candidates, struct candidate, index);
}

static bool name_is_taken(const struct picker *picker, const char *name)
{
    const GArray *files = picker->selection->files;
    for (guint i = 0; i < files->len; i++)
        if (strcmp(g_array_index(files, struct attempt_file, i).name, name) == 0)
            return true;
    return false;
}

static bool candidate_take(struct picker *picker, struct candidate *candidate, const char *name,
                           struct error *error)
{
    picker->size += candidate->file->size;
    if (candidate->file->too_large || picker->size > SOURCE_LARGEST)
        return error_submission(error, "the kernel and its headers come to more than %zu MiB",
                                SOURCE_LARGEST / MIB);
    if (picker->selection->files->len == SOURCE_FILES_MOST)
        return error_submission(error, "the kernel and its headers are more than %d files",
                                SOURCE_FILES_MOST);
    const char *bytes = bundle_read(picker->bundle, candidate->file, error);
    if (!bytes)
        return false;
    struct attempt_file file = {g_strdup(name), bytes, candidate->file->size};
    g_array_append_val(picker->selection->files, file);
    candidate->taken = true;
    return true;
}

/* Sites rename files, and flatten folders. */
enum fit {
    FIT_NONE,
    FIT_ELSEWHERE,
    FIT_RENAMED,
    FIT_EXACT
};

struct companion {
    struct candidate *candidate;
    enum fit fit;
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
        enum fit fit = FIT_NONE;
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
        name_is_taken(picker, name))
        return true;
    struct companion found = companion_find(picker, name);
    struct candidate *candidate = found.candidate;
    if (!candidate)
        return true;
    if (found.fit == FIT_ELSEWHERE)
        g_ptr_array_add(
            picker->bundle->notes,
            g_strdup_printf("Took %s, from another folder, as %s.", candidate->file->path, name));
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
static bool includes_take(struct picker *picker, struct attempt_file file, struct error *error)
{
    static struct pattern include = {
        .text = "#[ \\t]*include[ \\t]*[\"<](?<name>[^\">\\n]{1,200})[\">]"};
    g_autofree char *text = source_text(file.bytes, file.size);
    g_autofree char *folder = g_path_get_dirname(file.name);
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
        g_ptr_array_add(picker->bundle->notes, g_strdup_printf("Took %s as the kernel%s.",
                                                               kernel->file->path, rivals->str));
}

static int files_compare(const void *left, const void *right)
{
    const char *a = ((const struct attempt_file *)left)->name;
    const char *b = ((const struct attempt_file *)right)->name;
    int kernel_first = (strcmp(b, KERNEL_NAME) == 0) - (strcmp(a, KERNEL_NAME) == 0);
    return kernel_first != 0 ? kernel_first : strcmp(a, b);
}

static bool files_pick(struct picker *picker, struct error *error)
{
    GArray *files = picker->selection->files;
    if (picker->candidates->len == 0 || !could_be_kernel(candidate_at(picker, 0)))
        return !picker->bundle->has_unopened ||
               error_submission(
                   error, "an archive in it cannot be opened, and no kernel lies outside that");
    picker->kernel = candidate_at(picker, 0);
    picker->selection->origin = picker->kernel->file->origin;
    if (!candidate_take(picker, candidate_at(picker, 0), KERNEL_NAME, error) ||
        !companion_take(picker, LAUNCH_HEADER, error))
        return false;
    for (guint i = 0; i < files->len; i++)
        if (!includes_take(picker, g_array_index(files, struct attempt_file, i), error))
            return false;
    choice_note(picker);
    picker->selection->is_skeleton = picker->kernel->is_skeleton;
    if (picker->kernel->is_skeleton)
        g_ptr_array_add(picker->bundle->notes, g_strdup("The kernel is the skeleton, unchanged."));
    g_array_sort(files, files_compare);
    return true;
}

static void attempt_file_clear(void *pointer)
{
    struct attempt_file *file = pointer;
    g_free((char *)file->name);
    g_free((char *)file->bytes);
}

bool selection_make(struct bundle *bundle, struct selection *selection, struct error *error)
{
    *selection =
        (struct selection){.files = g_array_new(FALSE, FALSE, sizeof(struct attempt_file))};
    g_array_set_clear_func(selection->files, attempt_file_clear);
    if (bundle->refusal)
        return true;
    g_autoptr(GArray) candidates = candidates_rank(bundle, error);
    struct picker picker = {.bundle = bundle, .selection = selection, .candidates = candidates};
    if (candidates && files_pick(&picker, error))
        return true;
    if (error->kind != ERROR_SUBMISSION)
        return false;
    bundle->refusal = g_strdup(error->message);
    g_array_set_size(selection->files, 0);
    return true;
}

void selection_free(struct selection *selection)
{
    g_array_unref(selection->files);
}
