#include "grader/course/handout.h"

#include "grader/base/builtin.h"
#include "grader/course/edition.h"
#include "harness/report/terms.h"

#define HANDOUT_ASSETS "grader/course/assets/handout/"
#define HANDOUT_CUDA_README "grader/course/assets/README-cuda.md"

static bool edition_place(const struct course *course, enum edition edition, const char *name,
                          GPtrArray *files, struct error *error)
{
    struct buffer text = buffer_with_cap(ASSIGNMENT_LARGEST);
    bool ok = edition_write(course->json, edition, &text, error);
    if (ok)
        stored_files_put(files, name, text.data, text.length);
    buffer_free(&text);
    return ok;
}

/* A kernel can read the program that runs it, so only public cases are ever built in. */
static bool harness_place(const struct course *course, GPtrArray *files, struct error *error)
{
    builtins_put(files, "harness/", "harness/");
    return edition_place(course, EDITION_STUDENT, "reference/assignment.json", files, error);
}

/* The preferred language's skeleton is the one that `make test` finds. */
static char *skeleton_folder(const struct course *course, size_t rank)
{
    const char *name = rank == 0 ? "mine" : language_names[course->assignment.languages.ids[rank]];
    return g_strconcat("submissions/", name, NULL);
}

static void skeleton_place(const struct course *course, size_t rank, GPtrArray *files)
{
    const GPtrArray *skeleton = course->skeletons[course->assignment.languages.ids[rank]].files;
    g_autofree char *folder = skeleton_folder(course, rank);
    for (guint i = 0; i < skeleton->len; i++) {
        const struct stored_file *file = skeleton->pdata[i];
        g_autofree char *name = g_build_filename(folder, file->name, NULL);
        stored_files_put(files, name, file->data, file->size);
    }
}

static void opening_write(const struct course *course, struct buffer *text)
{
    const struct language_list *accepted = &course->assignment.languages;
    const char *name =
        accepted->ids[0] == LANGUAGE_CUDA ? HANDOUT_CUDA_README : HANDOUT_ASSETS "README.md";
    buffer_add(text, builtin_find(name)->data);
    for (size_t i = 1; i < accepted->count; i++) {
        const struct language *other = &languages[accepted->ids[i]];
        g_autofree char *folder = skeleton_folder(course, i);
        buffer_printf(text,
                      "\nYou may write %s instead. Start from `%s/%s`, read [%s](%s), and run "
                      "`make test KERNEL=%s`. Hand in only one of the two.\n",
                      other->title, folder, other->kernel_file, other->guide, other->guide, folder);
    }
    if (course->assignment.cuda.call[0])
        buffer_printf(text,
                      "\nIn CUDA, this course calls your file like this:\n\n    %s\n\n"
                      "A file that has none of those functions may define `sgemm` instead.\n",
                      course->assignment.cuda.call);
}

static bool readme_place(const struct course *course, GPtrArray *files, struct error *error)
{
    struct buffer text = buffer_with_cap(MIB);
    opening_write(course, &text);
    buffer_add(&text, "\n## This course's rules\n\n");
    terms_write(&course->assignment, &text);
    bool ok = buffer_check(&text, error);
    if (ok)
        stored_files_put(files, "README.md", text.data, text.length);
    buffer_free(&text);
    return ok;
}

bool handout_gather(const struct course *course, GPtrArray *files, struct error *error)
{
    builtins_put(files, HANDOUT_ASSETS, "");
    builtins_put(files, "docs/", "docs/");
    for (size_t i = 0; i < course->assignment.languages.count; i++)
        skeleton_place(course, i, files);
    return readme_place(course, files, error) && harness_place(course, files, error);
}

bool autograder_gather(const struct course *course, GPtrArray *files, struct error *error)
{
    g_autoptr(GString) endings = g_string_new(NULL);
    for (size_t i = 0; i < course->assignment.languages.count; i++)
        g_string_append_printf(endings, "%s\n",
                               languages[course->assignment.languages.ids[i]].ending);
    stored_files_put(files, "endings", endings->str, endings->len);
    builtins_put(files, "grader/course/assets/autograder/", "");
    return harness_place(course, files, error) &&
           edition_place(course, EDITION_GRADESCOPE, "assignment.json", files, error);
}
