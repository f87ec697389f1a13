#include "harness/report/report.h"

#include "harness/report/printer.h"

const char *report_message(const struct assignment *assignment, const struct result *result)
{
    for (size_t i = 0; i < result->case_count; i++) {
        const struct case_result *next = &result->cases[i];
        if (next->verdict == result->verdict && next->verdict != VERDICT_PASSED)
            return assignment_hides(assignment, result->device.type, next->name)
                       ? "A hidden case failed."
                       : result->message;
    }
    return result->message;
}

/* A failure with no finding to show for it: a hidden case, a missing file, or the machine. */
static void message_write(const struct printer *printer)
{
    const struct result *result = printer->report->result;
    const char *message = report_message(printer->report->assignment, result);
    if (result->verdict == VERDICT_SYSTEM_ERROR) {
        print_text(printer, "\nThis is a fault of the machine, not of the kernel: %s\n", message);
        return;
    }
    for (size_t i = 0; i < result->finding_count; i++)
        if (finding_type(result->findings[i].kind)->role == ROLE_FAULT &&
            !printer_hides(printer, result->findings[i].case_name))
            return;
    if (result->verdict != VERDICT_PASSED && result->verdict != VERDICT_SKIPPED)
        print_text(printer, "\n%s\n", message);
}

static void left_for_gpu_write(const struct printer *printer)
{
    const struct result *result = printer->report->result;
    char shapes[CASES_MOST * sizeof(struct short_text)] = "";
    for (size_t i = 0; i < result->case_count; i++) {
        const struct case_result *next = &result->cases[i];
        if (next->left_for_gpu)
            text_join(shapes, sizeof shapes, ", ",
                      printer_hides(printer, next->name) ? "a hidden case"
                                                         : shape_shown(next->shape).text);
    }
    if (shapes[0] && result->verdict != VERDICT_SKIPPED)
        print_text(printer, "\nLeft for the GPU: %s.\n", shapes);
}

static void launch_write(const struct printer *printer)
{
    const struct launch_record *launch = &printer->report->result->launch;
    if (launch->origin != LAUNCH_INFERRED)
        return;
    print_text(
        printer,
        "\nThe kernel does not declare its launch, so one was inferred. To pin it, add:\n\n");
    print_text(printer, "    #define SGEMM_LOCAL  %s\n    #define SGEMM_GLOBAL %s\n", launch->local,
               launch->global);
}

void report_write(const struct report *report, struct buffer *out)
{
    const struct result *result = report->result;
    const struct printer printer = {report, out};
    struct points points;
    bool scored = !result->partial && result->verdict != VERDICT_SYSTEM_ERROR &&
                  result->verdict != VERDICT_SKIPPED;
    if (scored)
        points_award(report->assignment, result, report->baseline, &points);
    print_inked(&printer, INK_BOLD, report->subject);
    print_text(&printer, "%s%s\n\n", result->device.name[0] ? " on " : "", result->device.name);
    summary_write(&printer, scored ? &points : NULL);
    message_write(&printer);
    findings_write(&printer, ROLE_SUSPECT);
    findings_write(&printer, ROLE_FAULT);
    repeat_write(&printer);
    skipped_write(&printer);
    left_for_gpu_write(&printer);
    launch_write(&printer);
    findings_write(&printer, ROLE_NOTE);
    findings_write(&printer, ROLE_REVIEW);
    score_write(&printer, scored ? &points : NULL);
    outlook_write(&printer);
}
