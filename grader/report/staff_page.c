#include "grader/report/staff_page.h"

#include "grader/base/builtin.h"
#include "grader/base/text_table.h"
#include "grader/report/cards.h"
#include "grader/report/markup.h"

#include <math.h>

#define HARDEST_SHOWN 10
#define REVIEWS_UNFOLDED 5

static void head_write(const struct gradebook *book, struct buffer *out)
{
    const struct assignment *assignment = &book->assignment;
    const char *title = assignment->title[0] ? assignment->title : assignment->name;
    const struct builtin_file *style = builtin_find("grader/report/assets/report.css");
    buffer_add(out, "<!doctype html>\n<html lang=en>\n<meta charset=utf-8>\n"
                    "<meta http-equiv=Content-Security-Policy "
                    "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
                    "<meta name=viewport content=\"width=device-width, initial-scale=1\">\n");
    markup_text(out, "<title>", title, ": staff report</title>\n");
    buffer_printf(out, "<style>\n%s</style>\n<main>\n", style->data);
    markup_text(out, "<h1>", title, "</h1>\n<p class=quiet>For staff only.");
    if (book->device.name[0])
        markup_text(out, " Measured on ", book->device.name, "");
    if (book->measured != TIME_NONE)
        buffer_printf(out, ", last at %s",
                      date_shown(book->measured, assignment->late.time_zone).text);
    buffer_add(out, book->device.name[0] ? ".\n" : "\n");
}

static void totals_write(const struct class_figures *figures, struct buffer *out)
{
    const struct {
        const char *label;
        size_t count;
    } totals[] = {
        {"students", figures->book->count},
        {"graded", figures->states[GRADE_GRADED]},
        {"ranked", figures->ranked},
        {"missing", figures->states[GRADE_MISSING]},
        {"excused", figures->states[GRADE_EXCUSED]},
        {"not graded yet", figures->states[GRADE_UNGRADED]},
        {"need a look", figures->for_review},
    };
    buffer_add(out, "<ul class=totals>");
    for (size_t i = 0; i < COUNT_OF(totals); i++)
        buffer_printf(out, "<li><b>%zu</b> %s", totals[i].count, totals[i].label);
    buffer_add(out, "</ul>\n");
}

static const char *review_evidence(const struct grade *grade, enum review_flag flag)
{
    if (flag == REVIEW_INTAKE_CHOICE)
        return grade->notes;
    return flag == REVIEW_UNMEASURED || flag == REVIEW_UNUSABLE ? grade->message : "";
}

static void review_write(const struct gradebook *book, enum review_flag flag, struct buffer *out)
{
    size_t count = 0;
    for (size_t i = 0; i < book->count; i++)
        count += book->grades[i].review[flag];
    if (count == 0)
        return;
    buffer_printf(out, "<details%s><summary>", count <= REVIEWS_UNFOLDED ? " open" : "");
    markup_text(out, "<b>", review_texts[flag].name, "</b>: ");
    markup_text(out, "", review_texts[flag].meaning, "");
    buffer_printf(out, " (%zu)</summary><div class=students>", count);
    for (const struct grade *grade = book->grades; grade < book->grades + book->count; grade++) {
        if (!grade->review[flag])
            continue;
        card_link(book, grade, out);
        const char *evidence = review_evidence(grade, flag);
        if (evidence[0])
            markup_text(out, "<p>", evidence, "</p>");
    }
    buffer_add(out, "</div></details>\n");
}

static void reviews_write(const struct class_figures *figures, struct buffer *out)
{
    const GPtrArray *warnings = figures->book->warnings, *notes = figures->book->intake_notes;
    buffer_add(out, "<section id=review><h2>Needs a human look</h2>\n");
    for (guint i = 0; i < warnings->len; i++)
        markup_text(out, "<p class=warning>", warnings->pdata[i], "</p>\n");
    for (guint i = 0; i < notes->len; i++)
        markup_text(out, "<p class=warning>", notes->pdata[i], "</p>\n");
    for (enum review_flag flag = 0; flag < REVIEW_COUNT; flag++)
        review_write(figures->book, flag, out);
    if (figures->for_review == 0 && warnings->len + notes->len == 0)
        buffer_add(out, "<p class=quiet>Nothing.\n");
    buffer_add(out, "</section>\n");
}

static void scores_write(const struct class_figures *figures, struct buffer *out)
{
    const struct histogram *scores = &figures->scores;
    buffer_add(out, "<section id=scores><h2>Scores</h2>\n<p class=quiet>");
    if (scores->total == 0) {
        buffer_add(out, "No submission has a score yet.</section>\n");
        return;
    }
    buffer_printf(out, "Of the graded: median %s of %s, from %s to %s.</p>\n",
                  points_shown(scores->median).text, points_shown(figures->book->maximum).text,
                  points_shown(scores->lowest).text, points_shown(scores->highest).text);
    markup_histogram(out, scores, "score");
    buffer_add(out, "</section>\n");
}

static void speeds_write(const struct class_figures *figures, struct buffer *out)
{
    const struct histogram *speeds = &figures->speeds;
    buffer_add(out, "<section id=speeds><h2>Speeds</h2>\n<p class=quiet>");
    if (speeds->total == 0) {
        buffer_add(out, "No submission is ranked.</section>\n");
        return;
    }
    buffer_printf(out, "Of the ranked: median %s GFLOP/s, best %s",
                  text_of_gflops(speeds->median).text, text_of_gflops(speeds->highest).text);
    double best_share = figures->book->grades[0].baseline_share;
    if (isfinite(best_share))
        buffer_printf(out, " (%.0f%% of the baseline)", 100 * best_share);
    buffer_add(out, ".</p>\n");
    markup_histogram(out, speeds, "GFLOP/s");
    buffer_add(out, "</section>\n");
}

static void verdicts_write(const struct class_figures *figures, struct buffer *out)
{
    buffer_add(out, "<section id=verdicts><h2>Verdicts</h2>\n<table>\n");
    for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        if (figures->verdicts[verdict] == 0)
            continue;
        buffer_printf(out, "<tr><td>%s", verdict_names[verdict]);
        markup_share_cells(out, figures->verdicts[verdict], figures->states[GRADE_GRADED]);
    }
    buffer_add(out, "</table></section>\n");
}

static void kinds_write(const struct gradebook *book, const struct kind_count *kinds, size_t count,
                        size_t whole, struct buffer *out)
{
    buffer_add(out, "</p><table>\n");
    for (size_t i = 0; i < count && kinds[i].grades->len > 0; i++) {
        const GPtrArray *grades = kinds[i].grades;
        markup_text(out, "<tr><td><details><summary>", kinds[i].label,
                    "</summary><div class=students>");
        for (guint j = 0; j < grades->len; j++)
            card_link(book, grades->pdata[j], out);
        buffer_add(out, "</div></details>");
        markup_share_cells(out, grades->len, whole);
    }
    buffer_add(out, "</table></section>\n");
}

static void faults_write(const struct class_figures *figures, struct buffer *out)
{
    buffer_printf(out, "<section id=faults><h2>Commonest faults</h2>\n<p class=quiet>%s",
                  figures->faults[0].grades->len ? "Open a fault to see who has it." : "None.");
    kinds_write(figures->book, figures->faults, FINDING_KIND_COUNT, figures->states[GRADE_GRADED],
                out);
}

static void advice_write(const struct class_figures *figures, struct buffer *out)
{
    buffer_printf(out, "<section id=advice><h2>What holds the class back</h2>\n<p class=quiet>%s",
                  figures->profiled
                      ? "Of the students with a profile, how many would gain by mending each."
                      : "No kernel has a profile.");
    kinds_write(figures->book, figures->advice, ADVICE_KIND_COUNT, figures->profiled, out);
}

static void cases_write(const struct class_figures *figures, struct buffer *out)
{
    buffer_printf(out, "<section id=cases><h2>Hardest cases</h2>\n<p class=quiet>%s</p><table>\n",
                  figures->cases[0].failed
                      ? "Of the students whose kernels ran a case, how many failed it."
                      : "No kernel failed a case that it ran.");
    size_t shown = MIN_OF(figures->case_count, HARDEST_SHOWN);
    for (size_t i = 0; i < shown && figures->cases[i].failed > 0; i++) {
        const struct case_count *count = &figures->cases[i];
        markup_text(out, "<tr><td>", count->test_case->name,
                    count->test_case->hidden ? " <small>hidden</small>" : "");
        buffer_printf(out, "<td>%s<td class=quiet>most often %s",
                      shape_shown(count->test_case->shape).text, verdict_names[count->commonest]);
        markup_share_cells(out, count->failed, count->ran);
    }
    buffer_add(out, "</table></section>\n");
}

static void remarks_write(const struct grade *grade, struct buffer *out)
{
    if (grade->verdict != VERDICT_PASSED)
        markup_text(out, "", grade->message, " ");
    if (grade->late.past_cutoff || grade->late.days > 0)
        buffer_printf(out, "<em>Late: %s.</em> ", lateness_shown(&grade->late, false).text);
    if (grade->adjust != 0)
        buffer_printf(out, "<em>Adjusted by %+g.</em> ", grade->adjust);
    if (isfinite(grade->override))
        buffer_add(out, "<em>Score set by staff.</em> ");
    markup_text(out, "", grade->reason, "\n");
}

static void student_write(const struct gradebook *book, const struct grade *grade,
                          struct buffer *out)
{
    bool graded = grade->state == GRADE_GRADED;
    buffer_printf(out, "<tr id=row-%td><td class=number>", grade - book->grades);
    if (grade->rank > 0)
        buffer_printf(out, "%d", grade->rank);
    buffer_add(out, "<td>");
    card_link(book, grade, out);
    markup_text(out, "<td>", grade->name, "");
    if (*grade->team)
        markup_text(out, " <small>team ", grade->team, "</small>");
    buffer_add(out, "<td class=number>");
    if (isfinite(grade->score))
        buffer_printf(out, "%.2f", grade->score);
    const char *failed_style = graded ? "failed" : "quiet";
    buffer_printf(out, "<td class=number>%s<td class=%s>%s<td>",
                  isfinite(grade->speed.gflops) ? text_of_gflops(grade->speed.gflops).text : "",
                  graded && grade->verdict == VERDICT_PASSED ? "passed" : failed_style,
                  graded ? verdict_names[grade->verdict] : grade_state_names[grade->state]);
    remarks_write(grade, out);
}

static void students_write(const struct gradebook *book, struct buffer *out)
{
    buffer_add(
        out, "<section id=students><h2>Everyone</h2>\n"
             "<p class=quiet>An id opens the student's diagnosis and source.</p><table><thead><tr>"
             "<th class=number>Rank<th>Id<th>Name<th class=number>Score"
             "<th class=number>GFLOP/s<th>Verdict<th>Remarks<tbody>\n");
    for (size_t i = 0; i < book->count; i++)
        student_write(book, &book->grades[i], out);
    buffer_add(out, "</table></section>\n");
}

void staff_page_write(const struct class_figures *figures, const char *cards, struct buffer *out)
{
    head_write(figures->book, out);
    totals_write(figures, out);
    reviews_write(figures, out);
    buffer_add(out, "<div class=columns>\n");
    scores_write(figures, out);
    speeds_write(figures, out);
    verdicts_write(figures, out);
    faults_write(figures, out);
    buffer_add(out, "</div>\n");
    advice_write(figures, out);
    cases_write(figures, out);
    students_write(figures->book, out);
    buffer_add(out, "</main>\n");
    buffer_add(out, cards);
    buffer_add(out, "</html>\n");
}
