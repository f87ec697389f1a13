/* The figures of a report: verdicts, speeds and points. */
#include "harness/report/printer.h"

#include "harness/model/voiding.h"

#include <math.h>
#include <string.h>

static const char *const group_titles[GROUP_COUNT] = {
    [GROUP_CORRECTNESS] = "correctness", [GROUP_ODD] = "odd sizes", [GROUP_TIMED] = "timed"};

static void verdict_write(const struct printer *printer, enum verdict verdict)
{
    enum ink ink = verdict == VERDICT_PASSED    ? INK_GREEN
                   : verdict == VERDICT_SKIPPED ? INK_YELLOW
                                                : INK_RED;
    print_inked(printer, ink, verdict_names[verdict]);
}

static bool speed_steps_back(const struct printer *printer)
{
    const struct report *report = printer->report;
    return speed_is_beside_the_point(report->assignment, &report->result->device, report->baseline);
}

static void case_write(const struct printer *printer, const struct case_result *shown, double share)
{
    bool hidden = printer_hides(printer, shown->name);
    /* Each × is two bytes wide and one column. */
    print_text(printer, "    %-*s", hidden ? 19 : 21,
               hidden ? "hidden" : shape_shown(shown->shape).text);
    if (hidden || !isfinite(shown->speed.gflops) || shown->verdict != VERDICT_PASSED) {
        verdict_write(printer, shown->verdict);
    } else {
        print_text(printer, "%s GFLOP/s (%s to %s)", text_of_gflops(shown->speed.gflops).text,
                   text_of_gflops(shown->speed.low).text, text_of_gflops(shown->speed.high).text);
        if (isfinite(share))
            print_text(printer, ", %.*f%% of the baseline", share < 0.1 ? 1 : 0, 100 * share);
    }
    print_text(printer, "\n");
}

static void group_write(const struct printer *printer, enum case_group group,
                        const struct points *points)
{
    const struct result *result = printer->report->result;
    int count = 0;
    int passed = 0;
    const char *title = group_titles[group];
    enum verdict verdict = VERDICT_PASSED;
    for (size_t i = 0; i < result->case_count; i++) {
        const struct case_result *next = &result->cases[i];
        if (next->group != group)
            continue;
        count++;
        passed += next->verdict == VERDICT_PASSED;
        if (result->partial && strcmp(next->name, shape_spelled(next->shape).text) == 0)
            title = "your shapes";
        if (next->verdict != VERDICT_PASSED &&
            (verdict == VERDICT_PASSED || verdict == VERDICT_SKIPPED))
            verdict = next->verdict;
    }
    if (count == 0)
        return;
    print_text(printer, "  %-12s %2d/%-2d   ", title, passed, count);
    verdict_write(printer, verdict);
    if (points && points->groups[group].possible > 0)
        print_text(printer, "%*s%.4g of %.4g points", 15 - (int)strlen(verdict_names[verdict]), "",
                   round(points->groups[group].earned * 100) / 100, points->groups[group].possible);
    print_text(printer, "\n");
    bool shows_speeds = group == GROUP_TIMED && (result->partial || !speed_steps_back(printer));
    /* Where all passed or all failed, a list would add nothing to the line above. */
    for (size_t i = 0; passed > 0 && i < result->case_count; i++) {
        const struct case_result *next = &result->cases[i];
        if (next->group == group && (shows_speeds || next->verdict != VERDICT_PASSED))
            case_write(printer, next, points ? points->cases[i].baseline_share : NAN);
    }
}

void summary_write(const struct printer *printer, const struct points *points)
{
    for (enum case_group group = GROUP_CORRECTNESS; group < GROUP_COUNT; group++)
        group_write(printer, group, points);
}

static void voiding_write(const struct printer *printer)
{
    const struct result *result = printer->report->result;
    char spared[CASES_MOST * sizeof(struct short_text)] = "";
    for (size_t i = 0; i < result->case_count; i++) {
        const struct case_result *next = &result->cases[i];
        if (speed_is_spared(printer->report->assignment, result, next))
            text_join(spared, sizeof spared, " and ",
                      printer_hides(printer, next->name) ? "a hidden case"
                                                         : shape_shown(next->shape).text);
    }
    if (spared[0])
        print_text(printer,
                   " A memory error on an aligned shape voids the speed points, but not those for "
                   "%s: the kernel stays inside its arrays at a smaller shape of the same "
                   "proportions.",
                   spared);
    else
        print_text(printer, " A race or memory error on an aligned shape voids the speed points.");
}

void score_write(const struct printer *printer, const struct points *points)
{
    const struct result *result = printer->report->result;
    print_text(printer, "\n");
    if (isfinite(result->speed.gflops))
        print_text(
            printer,
            speed_steps_back(printer)
                ? "This CPU ran it at %s GFLOP/s, which tells nothing about its speed on a GPU.\n"
                : "Speed: %s GFLOP/s overall.\n",
            text_of_gflops(result->speed.gflops).text);
    if (!points) {
        print_text(printer, "Not scored: %s.\n",
                   result->verdict == VERDICT_SKIPPED ? "it was left for the GPU"
                   : result->partial                  ? "only some cases were asked for"
                                                      : "the machine is at fault");
        return;
    }
    print_text(printer, "Points: %.5g of %.5g.", round(points->total.earned * 100) / 100,
               points->total.possible);
    bool has_timed_cases = false;
    for (size_t i = 0; i < result->case_count; i++)
        has_timed_cases |= result->cases[i].group == GROUP_TIMED;
    if (result_is_emulated(result) && has_timed_cases)
        print_text(printer, " Speed is not scored here: CUDA is timed only on a GPU.");
    else if (!points->speed_scored && has_timed_cases &&
             (speed_steps_back(printer) || profile_predicts(&result->profile)))
        print_text(printer, " Those for speed are earned on the course's GPU.");
    else if (!points->speed_scored && has_timed_cases)
        print_text(printer,
                   " Speed is not scored here: the assignment has no baseline for this device.");
    else if (points->speed_scored && result_endangers_speed(result))
        voiding_write(printer);
    print_text(printer, "\n");
}
