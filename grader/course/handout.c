#include "grader/course/handout.h"

#include "grader/base/builtin.h"
#include "grader/course/edition.h"
#include "harness/report/terms.h"

#define HANDOUT_ASSETS "grader/course/assets/handout/"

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

static bool readme_place(const struct course *course, GPtrArray *files, struct error *error)
{
    struct buffer text = buffer_with_cap(MIB);
    buffer_printf(&text, "%s\n## This course's rules\n\n",
                  builtin_find(HANDOUT_ASSETS "README.md")->data);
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
    for (guint i = 0; i < course->skeleton->len; i++) {
        const struct stored_file *file = course->skeleton->pdata[i];
        g_autofree char *name = g_strconcat("submissions/mine/", file->name, NULL);
        stored_files_put(files, name, file->data, file->size);
    }
    return readme_place(course, files, error) && harness_place(course, files, error);
}

bool autograder_gather(const struct course *course, GPtrArray *files, struct error *error)
{
    builtins_put(files, "grader/course/assets/autograder/", "");
    return harness_place(course, files, error) &&
           edition_place(course, EDITION_GRADESCOPE, "assignment.json", files, error);
}
