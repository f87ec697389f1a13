#include "grader/commands/commands.h"
#include "grader/commands/grading.h"
#include "grader/course/course.h"

#include <glib.h>

static bool init_run(const struct arguments *arguments, struct error *error)
{
    const char *folder = arguments->operands[0];
    if (!folder[0])
        return error_input(error, "the folder's name is empty");
    if (!course_create(folder, error))
        return false;
    g_autofree char *assignment = g_build_filename(folder, COURSE_ASSIGNMENT, NULL);
    g_autofree char *skeleton = g_build_filename(folder, COURSE_SKELETON, NULL);
    g_autofree char *quoted = g_shell_quote(assignment);
    struct buffer out = buffer_with_cap(64 * KIB);
    buffer_printf(&out,
                  "Wrote %s: the cases and points. Add a due date under \"late\".\n"
                  "Wrote %s: the kernel that students start from.\n"
                  "\n"
                  "Edit them. Then fix the baseline on the course's GPU, and make the handout:\n"
                  "  gemm-grader calibrate --assignment %s\n"
                  "  gemm-grader handout --assignment %s\n",
                  assignment, skeleton, quoted, quoted);
    return listing_finish(true, &out, error);
}

const struct command init_command = {
    .name = "init",
    .operands = "DIR",
    .summary = "Start a course's own assignment",
    .details = "Writes assignment.json and skeleton.cl into DIR, for you to edit. It never\n"
               "replaces a file.\n",
    .examples = "gemm-grader init gpu-course\n",
    .run = init_run,
};
