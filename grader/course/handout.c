#include "grader/course/handout.h"

#include "grader/base/builtin.h"
#include "grader/course/edition.h"

#include <string.h>

/* Built-in files whose paths start with `from` are handed on with `to` in its place. */
struct placement {
    const char *from, *to;
};

static const struct placement student_placements[] = {
    {"docs/student.md", "docs/student.md"},
    {"docs/launch.md", "docs/launch.md"},
    {"grader/course/assets/handout/", ""},
    {0},
};

static const struct placement autograder_placements[] = {
    {"grader/course/assets/autograder/", ""},
    {0},
};

static void builtins_place(const struct placement *placements, GPtrArray *files)
{
    for (const struct placement *place = placements; place->from; place++) {
        for (const struct builtin_file *file = builtin_files; file->path; file++) {
            if (!text_starts_with(file->path, place->from))
                continue;
            g_autofree char *name = g_strconcat(place->to, file->path + strlen(place->from), NULL);
            stored_files_put(files, name, file->data, file->size);
        }
    }
}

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
    builtins_place((const struct placement[]){{"harness/", "harness/"}, {0}}, files);
    return edition_place(course, EDITION_STUDENT, "reference/assignment.json", files, error);
}

bool handout_gather(const struct course *course, GPtrArray *files, struct error *error)
{
    builtins_place(student_placements, files);
    for (guint i = 0; i < course->skeleton->len; i++) {
        const struct stored_file *file = course->skeleton->pdata[i];
        g_autofree char *name = g_strconcat("submissions/mine/", file->name, NULL);
        stored_files_put(files, name, file->data, file->size);
    }
    return harness_place(course, files, error);
}

bool autograder_gather(const struct course *course, GPtrArray *files, struct error *error)
{
    builtins_place(autograder_placements, files);
    return harness_place(course, files, error) &&
           edition_place(course, EDITION_GRADESCOPE, "assignment.json", files, error);
}
