#include "grader/commands/commands.h"
#include "grader/commands/grading.h"
#include "grader/course/course.h"

#include <glib.h>

static bool language_read(const char *name, const struct language **only, struct error *error)
{
    *only = NULL;
    for (size_t i = 0; name && i < LANGUAGE_COUNT; i++)
        if (g_ascii_strcasecmp(name, language_names[i]) == 0)
            *only = &languages[i];
    return !name || *only || error_input(error, "--language is opencl or cuda, not \"%s\"", name);
}

static bool header_read(const char *path, struct course_header *header, struct error *error)
{
    struct buffer bytes = buffer_with_cap(sizeof header->text - 1), text = bytes;
    bool ok = file_read(path, &bytes, error) &&
              text_decode(buffer_text(&bytes), bytes.length, &text, error) &&
              (text_copy(header->name, sizeof header->name, path_name(path)) ||
               error_input(error, "%s: the name is too long", path));
    g_autofree char *valid = g_utf8_make_valid(buffer_text(&text), (gssize)text.length);
    ok = ok &&
         (text_copy(header->text, sizeof header->text, valid) ||
          error_input(error, "%s: a header may have %zu bytes", path, sizeof header->text - 1));
    buffer_free(&bytes);
    buffer_free(&text);
    return ok;
}

static bool cuda_read(const struct arguments *arguments, struct cuda_setup *cuda,
                      struct error *error)
{
    const char *call = argument_value(arguments, "--call"), *path;
    if (call && !text_copy(cuda->call, sizeof cuda->call, call))
        return error_input(error, "--call may have %zu bytes", sizeof cuda->call - 1);
    while ((path = argument_value_at(arguments, "--header", (int)cuda->header_count))) {
        if (cuda->header_count == COUNT_OF(cuda->headers))
            return error_input(error, "--header may be given %zu times", COUNT_OF(cuda->headers));
        if (!header_read(path, &cuda->headers[cuda->header_count++], error))
            return false;
    }
    return true;
}

static bool init_run(const struct arguments *arguments, struct error *error)
{
    const char *folder = arguments->operands[0];
    const struct language *only;
    struct cuda_setup cuda = {0};
    if (!folder[0])
        return error_input(error, "the folder's name is empty");
    if (!language_read(argument_value(arguments, "--language"), &only, error) ||
        !cuda_read(arguments, &cuda, error))
        return false;
    bool has_cuda = cuda.call[0] || cuda.header_count > 0;
    if (has_cuda && only && only->id != LANGUAGE_CUDA)
        return error_input(error, "--call and --header are for CUDA");
    if (!course_create(folder, only, has_cuda ? &cuda : NULL, error))
        return false;
    g_autofree char *assignment = g_build_filename(folder, COURSE_ASSIGNMENT, NULL);
    g_autofree char *quoted = g_shell_quote(assignment);
    struct buffer out = buffer_with_cap(64 * KIB);
    buffer_printf(&out, "Wrote %s: the cases and points. Add a due date under \"late\".\n",
                  assignment);
    for (const struct language *next = languages; next < languages + LANGUAGE_COUNT; next++) {
        g_autofree char *skeleton = g_build_filename(folder, next->skeleton_file, NULL);
        if (!only || only == next)
            buffer_printf(&out, "Wrote %s: the kernel that students start from in %s.\n", skeleton,
                          next->title);
    }
    buffer_printf(&out,
                  "\n"
                  "Edit them. Then fix the baseline on the course's GPU, and make the handout:\n"
                  "  gemm-grader calibrate --assignment %s\n"
                  "  gemm-grader handout --assignment %s\n",
                  quoted, quoted);
    return listing_finish(true, &out, error);
}

const struct command init_command = {
    .name = "init",
    .operands = "DIR",
    .summary = "Start a course's own assignment",
    .details = "Writes assignment.json, and a skeleton for each language, into DIR, for you to\n"
               "edit. It never replaces a file.\n",
    .flags =
        (const struct flag[]){
            {"--language", "L", .help = "accept only opencl or only cuda; by default both"},
            {"--call", "CODE", .help = "call a CUDA file's entry points like this"},
            {"--header", "F", .repeats = true,
             .help = "let CUDA files include this header; may be repeated"},
            {0},
        },
    .examples = "gemm-grader init gpu-course\n"
                "gemm-grader init gpu-course --language cuda --header util.h\n",
    .run = init_run,
};
