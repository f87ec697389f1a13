#include "grader/measure/reference.h"

#include "grader/course/course.h"

#define REFERENCE_FILE_LARGEST MIB
#define REFERENCE_TRIES 3

static bool files_take(GPtrArray *files, const char *name, const char *path, struct error *error)
{
    struct buffer bytes = buffer_with_cap(REFERENCE_FILE_LARGEST);
    bool ok = file_read(path, &bytes, error);
    if (ok)
        stored_files_put(files, name, buffer_text(&bytes), bytes.length);
    buffer_free(&bytes);
    return ok;
}

/* If the folder has none, the path that an error should name. */
static char *kernel_find(const char *folder)
{
    for (size_t i = 0; i < LANGUAGE_COUNT; i++) {
        g_autofree char *path = g_build_filename(folder, languages[i].kernel_file, NULL);
        if (path_is_file(path))
            return g_steal_pointer(&path);
    }
    return g_build_filename(folder, languages[0].kernel_file, NULL);
}

/* `path` is a kernel or its folder; the headers beside it come too. */
static GPtrArray *reference_read(const char *path, struct error *error)
{
    g_autofree char *kernel = path_is_folder(path) ? kernel_find(path) : g_strdup(path);
    g_autofree char *folder = g_path_get_dirname(kernel);
    g_autoptr(GPtrArray) files = stored_files_new();
    if (!files_take(files, language_of_file(kernel)->kernel_file, kernel, error))
        return NULL;
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *header = g_build_filename(folder, name, NULL);
        if (g_str_has_suffix(name, ".h") && !files_take(files, name, header, error))
            return NULL;
    }
    return g_steal_pointer(&files);
}

GPtrArray *reference_baseline(const struct assignment *assignment, const char *assignment_path,
                              enum device_type type, struct error *error)
{
    const char *named = type == DEVICE_GPU ? assignment->reference.gpu : assignment->reference.cpu;
    if (!*named) {
        GPtrArray *built_in = stored_files_new();
        builtins_put(built_in,
                     type == DEVICE_GPU ? "reference/baseline/gpu/" : "reference/baseline/cpu/",
                     "");
        return built_in;
    }
    g_autofree char *folder = g_path_get_dirname(assignment_path);
    g_autofree char *path =
        g_path_is_absolute(named) ? g_strdup(named) : g_build_filename(folder, named, NULL);
    GPtrArray *files = reference_read(path, error);
    if (!files)
        error_add_context(error, "%s: reference.%s", assignment_path, device_type_names[type]);
    return files;
}

static bool reference_time_once(struct pool *pool, const GPtrArray *files, int copies,
                                struct result *worst, struct error *error)
{
    for (int i = 0; i < copies; i++)
        if (!pool_start(pool, files, WORK_TIMED_ONLY, EVERY_CASE, NULL, error))
            return false;
    void *context;
    result_free(worst);
    bool ok = pool_wait(pool, WORK_TIMED_ONLY, &context, worst, error);
    for (int i = 1; ok && i < copies; i++) {
        struct result next;
        ok = pool_wait(pool, WORK_TIMED_ONLY, &context, &next, error);
        bool worse =
            worst->verdict == VERDICT_PASSED && !(next.speed.gflops >= worst->speed.gflops);
        result_free(worse ? worst : &next);
        if (worse)
            *worst = next;
    }
    return ok;
}

bool reference_time(struct pool *pool, const GPtrArray *files, int copies, struct result *result,
                    struct error *error)
{
    result_init(result);
    for (int i = 0; i < REFERENCE_TRIES && result->verdict == VERDICT_SYSTEM_ERROR; i++)
        if (!reference_time_once(pool, files, copies, result, error))
            return false;
    return true;
}
