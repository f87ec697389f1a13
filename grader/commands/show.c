#include "grader/commands/grading.h"
#include "grader/export/site_score.h"
#include "grader/score/explain.h"
#include "grader/score/feedback.h"

static bool feedback_write(const struct gradebook *book, const struct grade *grade,
                           struct buffer *out, struct error *error)
{
    struct site_scale scale;
    if (!site_scale_load(book, &scale, error) || !gradebook_feedback(book, grade, out, error))
        return false;
    site_score_write(&scale, grade, out);
    return true;
}

static bool show_run(const struct arguments *arguments, struct error *error)
{
    struct gradebook *book = gradebook_open(arguments->operands[0], error);
    if (!book)
        return false;
    struct buffer out = buffer_with_cap(LISTING_LONGEST);
    const struct grade *grade = gradebook_require(book, arguments->operands[1], error);
    bool ok = grade &&
              (argument_value(arguments, "--feedback") ? feedback_write(book, grade, &out, error)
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
