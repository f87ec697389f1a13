#include "grader/similar/corpus.h"

#include "grader/builtin/builtin.h"
#include "grader/course/course.h"
#include "grader/intake/intake.h"
#include "harness/launch/source.h"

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
    for (guint i = 0; i < grades->len; i++) {
        const struct grade *grade = grades->pdata[i];
        g_autoptr(GPtrArray) files = store_source_read(&book->store, grade->source, error);
        if (!files || !documents_add(documents, grade->id, origin, files, error))
            return error_context(error, "%s", grade->id);
    }
    return true;
}

bool corpus_add_class(GPtrArray *documents, const struct gradebook *book, struct error *error)
{
    return run_add(documents, book, ORIGIN_CLASS, error);
}

static bool lone_file_add(GPtrArray *documents, const struct builtin_file *file, const char *id,
                          enum origin origin, struct error *error)
{
    g_autoptr(GPtrArray) files = stored_files_new();
    stored_files_put(files, path_name(file->path), file->data, file->size);
    return documents_add(documents, id, origin, files, error) != NULL;
}

static bool lone_file_read(GPtrArray *documents, const char *path, enum origin origin,
                           struct error *error)
{
    struct buffer bytes = buffer_with_cap(SOURCE_LARGEST);
    bool ok = file_read(path, &bytes, error);
    const struct builtin_file file = {path, bytes.length, buffer_text(&bytes)};
    ok = ok && lone_file_add(documents, &file, path_name(path), origin, error);
    buffer_free(&bytes);
    return ok;
}

bool corpus_add_skeleton(GPtrArray *documents, const char *path, struct error *error)
{
    return lone_file_read(documents, path, ORIGIN_SKELETON, error);
}

bool corpus_add_built_in(GPtrArray *documents, struct error *error)
{
    for (const struct builtin_file *file = builtin_files; file->path; file++) {
        if (!text_starts_with(file->path, "reference/") || !g_str_has_suffix(file->path, ".cl"))
            continue;
        g_autofree char *id = g_path_get_dirname(file->path + strlen("reference/"));
        bool skeleton = strcmp(file->path, BUILTIN_SKELETON) == 0;
        if (!lone_file_add(documents, file, id, skeleton ? ORIGIN_SKELETON : ORIGIN_REFERENCE,
                           error))
            return false;
    }
    return true;
}

static bool attempt_add(const struct attempt *attempt, void *documents, struct error *error)
{
    g_autoptr(GPtrArray) files = stored_files_new();
    for (const struct attempt_file *file = attempt->files;
         attempt->file_count > 0 && file < attempt->files + attempt->file_count; file++)
        stored_files_put(files, file->name, file->bytes, file->size);
    return files->len == 0 || documents_add(documents, attempt->id, ORIGIN_AGAINST, files, error);
}

static bool against_read(GPtrArray *documents, const char *path, struct error *error)
{
    g_autofree char *folded = g_ascii_strdown(path, -1);
    if (g_str_has_suffix(folded, ".cl") && !path_is_folder(path))
        return lone_file_read(documents, path, ORIGIN_AGAINST, error);
    if (store_is_at(path)) {
        struct gradebook *book = gradebook_load(path, error);
        if (!book)
            return false;
        bool ok = run_add(documents, book, ORIGIN_AGAINST, error);
        gradebook_free(book);
        return ok;
    }
    const struct intake_request request = {path, "UTC", attempt_add, documents};
    struct intake_summary summary;
    bool ok = intake_read(&request, &summary, error);
    intake_summary_free(&summary);
    return ok;
}

bool corpus_add_against(GPtrArray *documents, const char *path, struct error *error)
{
    guint first = documents->len;
    if (!against_read(documents, path, error))
        return false;
    for (guint i = first; i < documents->len; i++)
        ((struct document *)documents->pdata[i])->from = path;
    return documents->len > first || error_input(error, "%s holds no kernel", path);
}
