/* What went wrong: the findings, each with the advice for its kind, and cases that did not run. */
#include "harness/report/printer.h"

#include <string.h>

#define SHOWN_OF_A_KIND 3

static void finding_write(const struct printer *printer, const struct finding *finding)
{
    const struct finding_type *type = finding_type(finding->kind);
    print_text(printer, "\n");
    if (type->role != ROLE_FAULT) {
        print_inked(printer, INK_YELLOW, "Note:");
        print_text(printer, " ");
    }
    print_summary(printer, finding->file, finding->line, finding->summary);
    if (type->advice)
        print_advice(printer, type->advice);
    if (finding->source[0])
        print_text(printer, "\n    %s\n", finding->source + strspn(finding->source, " "));
    if (finding->detail && finding->detail[0]) {
        print_text(printer, "\n");
        print_indented(printer, finding->detail);
    }
}

void findings_write(const struct printer *printer, enum finding_role role)
{
    const struct result *result = printer->report->result;
    for (size_t row = 0; row < FINDING_KIND_COUNT; row++) {
        int shown = 0;
        for (size_t i = 0; finding_types[row].role == role && i < result->finding_count; i++) {
            const struct finding *finding = &result->findings[i];
            if (finding->kind == finding_types[row].kind &&
                !printer_hides(printer, finding->case_name) && shown++ < SHOWN_OF_A_KIND)
                finding_write(printer, finding);
        }
    }
}

void repeat_write(const struct printer *printer)
{
    const struct report *report = printer->report;
    const struct finding *first = NULL;
    for (size_t i = 0; i < report->result->finding_count; i++) {
        const struct finding *next = &report->result->findings[i];
        const struct finding_type *type = finding_type(next->kind);
        bool is_of_a_launch = type->topic == TOPIC_RUN || type->topic == TOPIC_MEMORY;
        if (type->role == ROLE_FAULT && is_of_a_launch && next->shape.m > 0 &&
            !printer_hides(printer, next->case_name) &&
            (!first || type < finding_type(first->kind)))
            first = next;
    }
    if (!first)
        return;
    struct short_text shape = shape_spelled(first->shape);
    if (report->repeat_command)
        print_text(printer, "\nRepeat it: %s --shape %s --seed %s\n", report->repeat_command,
                   shape.text, report->result->seed);
    else
        print_text(printer, "\nRepeat it: make test %s%sSHAPE=%s SEED=%s\n",
                   report->repeat_options ? report->repeat_options : "",
                   report->repeat_options && report->repeat_options[0] ? " " : "", shape.text,
                   report->result->seed);
}

void skipped_write(const struct printer *printer)
{
    const struct result *result = printer->report->result;
    for (size_t i = 0; i < result->case_count; i++)
        if (result->cases[i].verdict == VERDICT_SKIPPED && result->cases[i].message[0] &&
            !result->cases[i].left_for_gpu) {
            print_text(printer, "\nSome cases were skipped: %s.\n", result->cases[i].message);
            return;
        }
}
