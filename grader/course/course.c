#include "grader/course/course.h"

#include "grader/base/json_tree.h"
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

bool course_doubt_thresholds(const struct assignment *assignment, struct error *doubt)
{
    const struct speed_curve *speed = &assignment->speed;
    if (speed->full_at < SHARE_OUT_OF_REACH || !isnan(speed->full_at_gflops) ||
        speed->far_above_baseline)
        return false;
    error_set(doubt, ERROR_INPUT,
              "speed.full_at: %g asks for %g times the baseline's speed. Write %g for %g%%, or use "
              "speed.full_at_gflops for GFLOP/s. If it is meant, add \"far_above_baseline\": true "
              "beside it",
              speed->full_at, speed->full_at, speed->full_at / 100, speed->full_at);
    return true;
}

/* A course's own reference kernel may be a naive one, which students do beat many times over. */
bool course_check_thresholds(const struct assignment *assignment, struct error *error)
{
    return assignment->reference.cpu[0] || assignment->reference.gpu[0] ||
           !course_doubt_thresholds(assignment, error);
}

static bool path_claim(char out[PATH_SIZE], const char *folder, const char *name,
                       struct error *error)
{
    struct stat status;
    return path_join(out, folder, name, error) &&
           (lstat(out, &status) != 0 ||
            error_input(error, "%s is there already; nothing was changed", out));
}

const struct builtin_file *builtin_skeleton(const struct language *language)
{
    g_autofree char *path = g_strconcat("reference/", language->skeleton_file, NULL);
    return builtin_find(path);
}

/* The default assignment keeps its layout, which is made for editing, so only lines are changed. */
static bool assignment_word(const struct language *only, const struct cuda_setup *cuda,
                            GString *text, struct error *error)
{
    static const char usual[] = "\"languages\": [\"opencl\", \"cuda\"],";
    g_autoptr(GString) lines = g_string_new(usual);
    if (only) {
        g_autofree char *title = g_strdup_printf("multiplication in %s\"", only->title);
        g_string_replace(text, "multiplication on a GPU\"", title, 1);
        g_string_printf(lines, "\"languages\": [\"%s\"],", language_names[only->id]);
    }
    if (cuda) {
        g_autoptr(cJSON) json = fields_write(cuda_setup_fields, cuda);
        char *spelled = cJSON_PrintUnformatted(json);
        if (!spelled)
            return error_memory(error);
        g_string_append_printf(lines, "\n  \"cuda\": %s,", spelled);
        cJSON_free(spelled);
    }
    g_string_replace(text, usual, lines->str, 1);
    return true;
}

bool course_create(const char *folder, const struct language *only, const struct cuda_setup *cuda,
                   struct error *error)
{
    char assignment_path[PATH_SIZE], skeleton_paths[LANGUAGE_COUNT][PATH_SIZE];
    const struct language *first = only ? only : languages;
    size_t count = only ? 1 : LANGUAGE_COUNT;
    g_autoptr(GString) text = g_string_new(default_assignment_text);
    bool ok = assignment_word(only, cuda, text, error) &&
              path_claim(assignment_path, folder, COURSE_ASSIGNMENT, error);
    for (size_t i = 0; ok && i < count; i++)
        ok = path_claim(skeleton_paths[i], folder, first[i].skeleton_file, error);
    ok = ok && folder_create(folder, error);
    for (size_t i = 0; ok && i < count; i++) {
        const struct builtin_file *skeleton = builtin_skeleton(&first[i]);
        ok = file_replace(skeleton_paths[i], skeleton->data, skeleton->size, error);
    }
    return ok && file_replace(assignment_path, text->str, text->len, error);
}

/* Takes what the harness would, so that students get what staff have tried. */
static bool skeleton_read(const struct language *language, struct skeleton *skeleton,
                          struct error *error)
{
    struct source source;
    bool ok = source_load(skeleton->path, &source, error);
    for (size_t i = 0; ok && i < source.file_count; i++) {
        const struct source_file *file = &source.files[i];
        stored_files_put(skeleton->files, i == 0 ? language->kernel_file : file->name,
                         buffer_text(&file->text), file->text.length);
    }
    source_free(&source);
    if (!ok && error->kind == ERROR_SUBMISSION)
        error->kind = ERROR_INPUT;
    return ok;
}

static bool skeleton_load(const char *assignment_path, const struct language *language,
                          struct skeleton *skeleton, struct error *error)
{
    if (assignment_path) {
        char folder[PATH_SIZE];
        path_folder(folder, assignment_path);
        if (!path_join(skeleton->path, folder, language->skeleton_file, error))
            return false;
        if (path_is_file(skeleton->path))
            return skeleton_read(language, skeleton, error);
    }
    const struct builtin_file *built_in = builtin_skeleton(language);
    skeleton->path[0] = '\0';
    stored_files_put(skeleton->files, language->kernel_file, built_in->data, built_in->size);
    return true;
}

bool course_load(const char *assignment_path, struct course *course, struct error *error)
{
    const char *text = default_assignment_text;
    for (size_t i = 0; i < LANGUAGE_COUNT; i++)
        course->skeletons[i] = (struct skeleton){stored_files_new(), ""};
    course->json = assignment_path ? json_load(assignment_path, ASSIGNMENT_LARGEST, error)
                                   : json_parse(text, strlen(text), error);
    if (!course->json)
        return false;
    if (!assignment_from_json(course->json, &course->assignment, error))
        return error_context(error, "%s",
                             assignment_path ? assignment_path : "the built-in assignment");
    for (size_t i = 0; i < LANGUAGE_COUNT; i++)
        if (language_is_listed(&course->assignment.languages, languages[i].id) &&
            !skeleton_load(assignment_path, &languages[i], &course->skeletons[i], error))
            return false;
    return true;
}

void course_free(struct course *course)
{
    cJSON_Delete(course->json);
    for (size_t i = 0; i < LANGUAGE_COUNT; i++)
        g_ptr_array_unref(course->skeletons[i].files);
}
