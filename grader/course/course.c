#include "grader/course/course.h"

#include "grader/base/builtin.h"
#include "harness/source/source.h"

#include <math.h>
#include <string.h>
#include <sys/stat.h>

#define SHARE_OUT_OF_REACH 5

void builtins_put(GPtrArray *files, const char *from, const char *to)
{
    for (const struct builtin_file *file = builtin_files; file->path; file++) {
        if (!text_starts_with(file->path, from))
            continue;
        g_autofree char *name = g_strconcat(to, file->path + strlen(from), NULL);
        stored_files_put(files, name, file->data, file->size);
    }
}

/* A course's own reference kernel may be a naive one, which students do beat many times over. */
bool course_check_thresholds(const struct assignment *assignment, struct error *error)
{
    double share = assignment->speed.full_at;
    return share < SHARE_OUT_OF_REACH || !isnan(assignment->speed.full_at_gflops) ||
           assignment->reference.cpu[0] || assignment->reference.gpu[0] ||
           error_input(error,
                       "speed.full_at: %g asks for %g times the baseline's speed, which no kernel "
                       "reaches. Write %g for %g%%, or use speed.full_at_gflops for GFLOP/s",
                       share, share, share / 100, share);
}

static bool path_claim(char out[PATH_SIZE], const char *folder, const char *name,
                       struct error *error)
{
    struct stat status;
    return path_join(out, folder, name, error) &&
           (lstat(out, &status) != 0 ||
            error_input(error, "%s is there already; nothing was changed", out));
}

bool course_create(const char *folder, struct error *error)
{
    char assignment_path[PATH_SIZE], skeleton_path[PATH_SIZE];
    const struct builtin_file *skeleton = builtin_find(BUILTIN_SKELETON);
    return path_claim(assignment_path, folder, COURSE_ASSIGNMENT, error) &&
           path_claim(skeleton_path, folder, COURSE_SKELETON, error) &&
           folder_create(folder, error) &&
           file_replace(skeleton_path, skeleton->data, skeleton->size, error) &&
           file_replace(assignment_path, default_assignment_text, strlen(default_assignment_text),
                        error);
}

/* Takes what the harness would, so that students get what staff have tried. */
static bool skeleton_read(struct course *course, struct error *error)
{
    struct source source;
    bool ok = source_load(course->skeleton_path, &source, error);
    for (size_t i = 0; ok && i < source.file_count; i++) {
        const struct source_file *file = &source.files[i];
        stored_files_put(course->skeleton, i == 0 ? "kernel.cl" : file->name,
                         buffer_text(&file->text), file->text.length);
    }
    source_free(&source);
    if (!ok && error->kind == ERROR_SUBMISSION)
        error->kind = ERROR_INPUT;
    return ok;
}

static bool skeleton_load(const char *assignment_path, struct course *course, struct error *error)
{
    if (assignment_path) {
        char folder[PATH_SIZE];
        path_folder(folder, assignment_path);
        if (!path_join(course->skeleton_path, folder, COURSE_SKELETON, error))
            return false;
        if (path_is_file(course->skeleton_path))
            return skeleton_read(course, error);
    }
    course->skeleton_path[0] = '\0';
    builtins_put(course->skeleton, BUILTIN_SKELETON, "kernel.cl");
    return true;
}

bool course_load(const char *assignment_path, struct course *course, struct error *error)
{
    const char *text = default_assignment_text;
    course->skeleton = stored_files_new();
    course->json = assignment_path ? json_load(assignment_path, ASSIGNMENT_LARGEST, error)
                                   : json_parse(text, strlen(text), error);
    if (!course->json)
        return false;
    if (!assignment_from_json(course->json, &course->assignment, error))
        return error_context(error, "%s",
                             assignment_path ? assignment_path : "the built-in assignment");
    return skeleton_load(assignment_path, course, error);
}

void course_free(struct course *course)
{
    cJSON_Delete(course->json);
    g_ptr_array_unref(course->skeleton);
}
