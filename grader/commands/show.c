#include "grader/commands/grading.h"
#include "grader/score/explain.h"
#include "grader/score/feedback.h"

static bool show_run(const struct arguments *arguments, struct error *error)
{
    struct gradebook *book = gradebook_open(arguments->operands[0], error);
    if (!book)
        return false;
    struct buffer out = buffer_with_cap(LISTING_LONGEST);
    const struct grade *grade = gradebook_require(book, arguments->operands[1], error);
    bool ok = grade && (argument_value(arguments, "--feedback")
                            ? gradebook_feedback(book, grade, &out, error)
                            : explain_grade(book, grade, &out, error));
    gradebook_free(book);
    return listing_finish(ok, &out, error);
}

const struct command show_command = {
    .name = "show",
    .operands = "RUN ID",
    .summary = "Explain every point of one student's score",
    .details = "This is for staff: it shows hidden cases. --feedback gives the student's view.\n",
    .flags =
        (const struct flag[]){{"--feedback", .help = "print what the student gets back instead"},
                              {0}},
    .examples = "gemm-grader show run s1042\n"
                "gemm-grader show run s1042 --feedback\n",
    .run = show_run,
};
