#include "grader/similar/corpus.h"

#include "grader/base/builtin.h"
#include "grader/course/course.h"
#include "grader/intake/intake.h"

#include <string.h>

static int grades_compare_id(const void *left, const void *right)
{
    return strcmp((*(const struct grade *const *)left)->id,
                  (*(const struct grade *const *)right)->id);
}

static bool run_add(GPtrArray *documents, const struct gradebook *book, enum origin origin,
                    struct error *error)
{
    g_autoptr(GPtrArray) grades = g_ptr_array_new();
    for (size_t i = 0; i < book->count; i++)
        if (book->grades[i].source.text[0])
            g_ptr_array_add(grades, &book->grades[i]);
    g_ptr_array_sort(grades, grades_compare_id);
    g_autoptr(GHashTable) teams = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < grades->len; i++) {
        const struct grade *grade = grades->pdata[i];
        if (*grade->team && !g_hash_table_add(teams, (char *)grade->team))
            continue;
        struct store_path folder = store_source_path(&book->store, grade->source);
        if (!documents_add(documents, grade->id, origin, folder.text, error))
            return error_context(error, "%s", grade->id);
        ((struct code_document *)documents->pdata[documents->len - 1])->team =
            g_strdup(grade->team);
    }
    return true;
}

bool corpus_add_class(GPtrArray *documents, const struct gradebook *book, struct error *error)
{
    return run_add(documents, book, ORIGIN_CLASS, error);
}

bool corpus_add_skeleton(GPtrArray *documents, const char *path, struct error *error)
{
    return documents_add(documents, path, ORIGIN_SKELETON, path, error);
}

/* For files that are only in memory. */
static bool files_add(GPtrArray *documents, const char *id, enum origin origin,
                      const GPtrArray *files, struct error *error)
{
    char folder[PATH_SIZE];
    if (!folder_create_temporary(folder, "gemmgrade-similar", error))
        return false;
    bool ok = stored_files_write(files, folder, error) &&
              documents_add(documents, id, origin, folder, error);
    return folder_remove(folder, ok ? error : &(struct error){0}) && ok;
}

bool corpus_add_built_in(GPtrArray *documents, struct error *error)
{
    for (const struct builtin_file *file = builtin_files; file->path; file++) {
        const struct language *language = language_of_file(file->path);
        if (!text_starts_with(file->path, "reference/") ||
            !g_str_has_suffix(file->path, language->ending))
            continue;
        bool skeleton = file == builtin_skeleton(language);
        g_autofree char *id = g_path_get_dirname(file->path + strlen("reference/"));
        g_autoptr(GPtrArray) files = stored_files_new();
        stored_files_put(files, language->kernel_file, file->data, file->size);
        if (!files_add(documents, id, skeleton ? ORIGIN_SKELETON : ORIGIN_REFERENCE, files, error))
            return false;
    }
    return true;
}

static bool attempt_add(const struct attempt *attempt, const GPtrArray *files, void *documents,
                        struct error *error)
{
    return files->len == 0 || files_add(documents, attempt->id, ORIGIN_AGAINST, files, error);
}

static bool against_read(GPtrArray *documents, const char *path, const char *encoding,
                         struct error *error)
{
    g_autofree char *folded = g_ascii_strdown(path, -1);
    if (g_str_has_suffix(folded, language_of_file(folded)->ending) && !path_is_folder(path))
        return documents_add(documents, path_name(path), ORIGIN_AGAINST, path, error);
    if (store_is_at(path)) {
        struct gradebook *book = gradebook_load(path, error);
        if (!book)
            return false;
        bool ok = run_add(documents, book, ORIGIN_AGAINST, error);
        gradebook_free(book);
        return ok;
    }
    const struct intake_request request = {.path = path,
                                           .zone = "UTC",
                                           .accepted = every_language,
                                           .encoding = encoding,
                                           .visit = attempt_add,
                                           .context = documents};
    struct manifest manifest;
    bool ok = intake_read(&request, &manifest, error);
    manifest_free(&manifest);
    return ok;
}

bool corpus_add_against(GPtrArray *documents, const char *path, const char *encoding,
                        struct error *error)
{
    guint first = documents->len;
    if (!against_read(documents, path, encoding, error))
        return false;
    for (guint i = first; i < documents->len; i++)
        ((struct code_document *)documents->pdata[i])->from = path;
    return documents->len > first || error_input(error, "%s holds no kernel", path);
}
