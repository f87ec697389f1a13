/* The findings of a report, each with the advice for its kind. */
#include "harness/report/page.h"

#include <string.h>

#define SHOWN_OF_A_KIND 3

static const char *const advice[FINDING_KIND_COUNT] = {
    [FINDING_INPUT_CHANGED] = "Only C may be written. Declare A and B const, and the compiler will "
                              "point at the line.",
    [FINDING_TIMEOUT] = "Look for a loop that never ends, or a launch in which few work-items do "
                        "all the work.",
    [FINDING_REDUCED_PRECISION] = "Load, multiply and add in float: half, bfloat16 and a single "
                                  "TF32 product all lose too many bits.",
    [FINDING_ONLY_MULTIPLES] = "The last tile is cut short: load zeros for what lies outside A and "
                               "B, sum every term up to K, and store only what lies inside C.",
    [FINDING_ONLY_SQUARES] = "Look for one size in another's place: a row of A is K long, and rows "
                             "of B and C are N long.",
    [FINDING_LAUNCH_NOT_FOUND] = "If that is not the launch you meant, declare yours with "
                                 "SGEMM_LOCAL and SGEMM_GLOBAL.",
};

static void finding_write(const struct page *page, const struct finding *finding)
{
    page_text(page, "\n");
    if (finding_role(finding->kind) != ROLE_FAULT) {
        page_inked(page, INK_YELLOW, "Note:");
        page_text(page, " ");
    }
    if (finding->file[0]) {
        char place[sizeof finding->file + 16];
        text_format(place, sizeof place, "%s:%d:", finding->file, finding->line);
        page_inked(page, INK_BOLD, place);
        page_text(page, " ");
    }
    page_text(page, "%s\n", finding->summary);
    if (advice[finding->kind])
        page_text(page, "%s\n", advice[finding->kind]);
    if (finding->source[0])
        page_text(page, "\n    %s\n", finding->source + strspn(finding->source, " "));
    if (finding->detail && finding->detail[0]) {
        page_text(page, "\n");
        page_indented(page, finding->detail);
    }
}

void findings_write(const struct page *page, enum finding_role role)
{
    const struct result *result = page->report->result;
    for (enum finding_kind kind = 0; kind < FINDING_KIND_COUNT; kind++) {
        int shown = 0;
        for (size_t i = 0; finding_role(kind) == role && i < result->finding_count; i++) {
            const struct finding *finding = &result->findings[i];
            if (finding->kind == kind && !page_hides(page, finding->case_name) &&
                shown++ < SHOWN_OF_A_KIND)
                finding_write(page, finding);
        }
    }
}

void repeat_write(const struct page *page)
{
    const struct report *report = page->report;
    const struct finding *first = NULL;
    for (size_t i = 0; i < report->result->finding_count; i++) {
        const struct finding *next = &report->result->findings[i];
        if (finding_role(next->kind) == ROLE_FAULT && next->kind >= FINDING_LAUNCH_REFUSED &&
            next->shape.m > 0 && !page_hides(page, next->case_name) &&
            (!first || next->kind < first->kind))
            first = next;
    }
    if (!first)
        return;
    struct short_text shape = shape_spelled(first->shape);
    if (report->repeat_command)
        page_text(page, "\nRepeat it: %s --shape %s --seed %s\n", report->repeat_command,
                  shape.text, report->result->seed);
    else
        page_text(page, "\nRepeat it: make test %s%sSHAPE=%s SEED=%s\n",
                  report->repeat_options ? report->repeat_options : "",
                  report->repeat_options && report->repeat_options[0] ? " " : "", shape.text,
                  report->result->seed);
}
