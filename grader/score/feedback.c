#include "grader/score/feedback.h"

#include "grader/base/text_table.h"
#include "grader/score/explain.h"
#include "harness/report/report.h"

static bool feedback_report(const struct gradebook *book, const struct grade *grade,
                            struct buffer *out, struct error *error)
{
    struct result result;
    bool ok = gradebook_result(book, grade, &result, error);
    if (ok)
        report_write(&(struct report){.assignment = &book->assignment,
                                      .result = &result,
                                      .baseline = book->baseline,
                                      .subject = grade->id},
                     out);
    result_free(&result);
    return ok;
}

bool gradebook_kernel_feedback(const struct gradebook *book, const struct grade *grade,
                               struct buffer *out, struct error *error)
{
    if (grade->verdict == VERDICT_MISSING)
        safe_printf(out, "%s: no kernel was graded: %s\n", grade->id, grade->message);
    else if (!grade_has_result(grade))
        safe_printf(out, "%s: your kernel has not been measured yet. That is no fault of yours.\n",
                    grade->id);
    else if (!feedback_report(book, grade, out, error))
        return false;
    buffer_add(out, "\n");
    if (grade->source.text[0])
        safe_printf(out, "File:       %s%s\n", grade->origin,
                    grade->review[REVIEW_ATTACHED] ? ", with a launch.h from staff" : "");
    return buffer_check(out, error);
}

bool gradebook_feedback(const struct gradebook *book, const struct grade *grade, struct buffer *out,
                        struct error *error)
{
    if (!gradebook_kernel_feedback(book, grade, out, error))
        return false;
    explain_score(book, grade, out);
    return buffer_check(out, error);
}
