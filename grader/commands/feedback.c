#include "grader/commands/commands.h"
#include "grader/export/feedback_files.h"

#include <stdio.h>

static bool feedback_run(const struct arguments *arguments, struct error *error)
{
    struct gradebook *book = gradebook_open(arguments->operands[0], error);
    if (!book)
        return false;
    const char *folder = argument_value(arguments, "--out");
    size_t count = 0;
    bool ok = feedback_files_write(book, folder, &count, error);
    if (ok)
        fprintf(stderr, "Wrote %zu feedback file%s to %s.\n", count, count == 1 ? "" : "s", folder);
    gradebook_free(book);
    return ok;
}

const struct command feedback_command = {
    .name = "feedback",
    .operands = "RUN",
    .summary = "Write each student's feedback to a file",
    .details =
        "A file holds the report and the score. Hidden cases show only their verdicts, until the\n"
        "assignment releases them. Run export first, so that feedback can give the score as the\n"
        "course site will show it.\n",
    .flags =
        (const struct flag[]){
            {.name = "--out", .value = "DIR", .help = "the folder to write to", .required = true},
            {0}},
    .examples = "gemm-grader feedback run --out feedback\n",
    .run = feedback_run,
};
