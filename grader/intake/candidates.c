#include "grader/intake/candidates.h"

#include "grader/base/pattern.h"
#include "harness/base/file.h"
#include "harness/base/text.h"

#include <string.h>

static bool text_is_skeleton(const char *text, const char *skeleton)
{
    static const char spaces[] = " \t\r\n";
    for (;; text++, skeleton++) {
        text += strspn(text, spaces);
        skeleton += strspn(skeleton, spaces);
        if (!*text || *text != *skeleton)
            return *text == *skeleton;
    }
}

/* A .cl file is OpenCL whatever it holds. Any other is told by its words, and then by its name. */
static const struct language *language_judge(const struct language_list *accepted, const char *name,
                                             const char *text)
{
    static struct pattern cuda = {.text = "\\b__global__\\b"};
    static struct pattern opencl = {.text = "\\b(__kernel|kernel\\s+void)\\b"};
    const struct language *found = language_of_file(name);
    if (!g_str_has_suffix(name, languages[LANGUAGE_OPENCL].ending))
        found = pattern_matches(&cuda, text)     ? &languages[LANGUAGE_CUDA]
                : pattern_matches(&opencl, text) ? &languages[LANGUAGE_OPENCL]
                                                 : found;
    return language_choose(accepted, found->ending);
}

static bool candidates_list(const struct unpacker *unpacker, const char *const *skeletons,
                            GArray *candidates, struct error *error)
{
    static struct pattern kernel = {.text = "\\b(__kernel|kernel\\s+void|__global__)\\b"};
    for (guint i = 0; i < unpacker->files->len; i++) {
        const struct unpacked_file *file = unpacker->files->pdata[i];
        g_autofree char *bytes = unpacker_read(unpacker, file, error);
        if (!bytes)
            return false;
        g_autofree char *text = source_text(bytes, file->role == FILE_HEADER ? 0 : file->size);
        struct candidate candidate = {.file = file,
                                      .name = path_original_name(file->path),
                                      .folder = g_path_get_dirname(file->path),
                                      .is_aside = path_is_aside(file->path),
                                      .has_kernel = pattern_matches(&kernel, text),
                                      .has_sgemm = text_contains_folded(text, "sgemm")};
        candidate.language = language_judge(unpacker->accepted, candidate.name, text);
        candidate.is_preferred = candidate.language->id == unpacker->accepted->ids[0];
        candidate.is_foreign =
            !language_is_listed(unpacker->accepted, language_of_file(candidate.name)->id) &&
            file->role == FILE_KERNEL;
        /* CUDA's entry point may be a course's own. */
        candidate.has_sgemm |=
            candidate.language->id == LANGUAGE_CUDA && text_contains_folded(text, "matmul");
        const char *skeleton = skeletons[candidate.language->id];
        candidate.is_skeleton = skeleton && text_is_skeleton(text, skeleton);
        g_array_append_val(candidates, candidate);
    }
    return true;
}

bool could_be_kernel(const struct candidate *candidate)
{
    return candidate->file->role == FILE_KERNEL ||
           (candidate->file->role == FILE_STAND_IN && candidate->has_kernel);
}

static int64_t path_depth(const char *path)
{
    int64_t depth = 0;
    for (; *path; path++)
        depth += *path == '/';
    return depth;
}

/* Puts the likelier kernel first: each line counts only if those above it tie. */
static int candidates_compare(const void *left, const void *right)
{
    const struct candidate *a = left;
    const struct candidate *b = right;
    const char *a_path = a->file->path;
    const char *b_path = b->file->path;
    const int64_t merits[][2] = {
        {could_be_kernel(a), could_be_kernel(b)},
        {a->file->size > 0 || a->file->too_large, b->file->size > 0 || b->file->too_large},
        {!a->is_aside, !b->is_aside},
        {a->file->role == FILE_KERNEL, b->file->role == FILE_KERNEL},
        {!a->is_foreign, !b->is_foreign},
        {a->file->role == FILE_STAND_IN, b->file->role == FILE_STAND_IN},
        {strcmp(a->name, a->language->kernel_file) == 0,
         strcmp(b->name, b->language->kernel_file) == 0},
        {a->has_kernel, b->has_kernel},
        {a->has_sgemm, b->has_sgemm},
        {a->file->sequence, b->file->sequence},
        {strcmp(path_name(a->folder), "mine") == 0, strcmp(path_name(b->folder), "mine") == 0},
        {a->is_preferred, b->is_preferred},
        {-path_depth(a_path), -path_depth(b_path)},
        {strcmp(path_name(a_path), a->name) == 0, strcmp(path_name(b_path), b->name) == 0},
        {strcmp(a_path, b_path), 0}, /* v2 before v1 */
        {a->file->offset, b->file->offset},
    };
    for (size_t i = 0; i < COUNT_OF(merits); i++)
        if (merits[i][0] != merits[i][1])
            return merits[i][0] > merits[i][1] ? -1 : 1;
    return 0;
}

/* The skeleton lies in the likeliest place, but any sgemm of the student's own is likelier. */
static void skeleton_pass_over(struct candidate *candidates, size_t count)
{
    for (size_t i = 1; i < count && candidates[0].is_skeleton; i++) {
        struct candidate own = candidates[i];
        if (own.is_skeleton || own.is_aside || own.file->role != FILE_KERNEL || !own.has_kernel ||
            !own.has_sgemm)
            continue;
        memmove(candidates + 1, candidates, i * sizeof own);
        candidates[0] = own;
    }
}

static void rivals_mark(struct candidate *candidates, size_t count)
{
    g_autoptr(GHashTable) folders = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 1; i < count; i++)
        if (candidates[i].has_kernel)
            g_hash_table_add(folders, candidates[i].folder);
    for (size_t i = 1; i < count; i++)
        candidates[i].has_rival = g_hash_table_contains(folders, candidates[i].folder);
}

static void candidate_clear(void *pointer)
{
    struct candidate *candidate = pointer;
    g_free(candidate->name);
    g_free(candidate->folder);
}

GArray *candidates_rank(const struct unpacker *unpacker, const char *const *skeletons,
                        struct error *error)
{
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(struct candidate));
    g_array_set_clear_func(candidates, candidate_clear);
    if (!candidates_list(unpacker, skeletons, candidates, error))
        return NULL;
    g_array_sort(candidates, candidates_compare);
    skeleton_pass_over((struct candidate *)candidates->data, candidates->len);
    rivals_mark((struct candidate *)candidates->data, candidates->len);
    return g_steal_pointer(&candidates);
}
