#include "grader/report/figures.h"

#include <math.h>
#include <stdlib.h>

static bool grade_needs_review(const struct grade *grade)
{
    for (int flag = 0; flag < REVIEW_COUNT; flag++)
        if (grade->review[flag])
            return true;
    return false;
}

static void grades_count(struct class_figures *figures)
{
    const struct gradebook *book = figures->book;
    double *scores = g_new(double, book->count + 1);
    double *speeds = g_new(double, book->count + 1);
    size_t scored = 0;
    for (size_t i = 0; i < book->count; i++) {
        const struct grade *grade = &book->grades[i];
        figures->states[grade->state]++;
        figures->for_review += grade_needs_review(grade);
        if (grade->rank > 0 && grade->speed.gflops > 0)
            speeds[figures->ranked++] = grade->speed.gflops;
        if (grade->state != GRADE_GRADED)
            continue;
        figures->verdicts[grade->verdict]++;
        if (isfinite(grade->score))
            scores[scored++] = grade->score;
    }
    histogram_of_scores(scores, scored, book->maximum, &figures->scores);
    histogram_of_speeds(speeds, figures->ranked, &figures->speeds);
    g_free(scores);
    g_free(speeds);
}

void figures_start(struct class_figures *figures, const struct gradebook *book)
{
    *figures = (struct class_figures){.book = book};
    for (enum finding_kind kind = 0; kind < FINDING_KIND_COUNT; kind++)
        figures->faults[kind] =
            (struct kind_count){(int)kind, finding_type(kind)->label, g_ptr_array_new()};
    for (enum advice_kind kind = 0; kind < ADVICE_KIND_COUNT; kind++)
        figures->advice[kind] =
            (struct kind_count){(int)kind, advice_labels[kind], g_ptr_array_new()};
    for (size_t i = 0; i < book->assignment.case_count; i++)
        if (case_runs_on(&book->assignment.cases[i], book->device.type))
            figures->cases[figures->case_count++].test_case = &book->assignment.cases[i];
    grades_count(figures);
}

/* These say nothing of how hard a case is. */
static bool verdict_precedes_running(enum verdict verdict)
{
    return verdict == VERDICT_SKIPPED || verdict == VERDICT_BUILD_ERROR ||
           verdict == VERDICT_MISSING || verdict == VERDICT_SYSTEM_ERROR;
}

void figures_add(struct class_figures *figures, const struct grade *grade,
                 const struct result *result)
{
    for (enum finding_kind kind = 0; kind < FINDING_KIND_COUNT; kind++)
        if (finding_type(kind)->role == ROLE_FAULT && result_finding(result, kind))
            g_ptr_array_add(figures->faults[kind].grades, (void *)grade);
    figures->profiled += profile_predicts(&result->profile);
    for (enum advice_kind kind = 0; kind < ADVICE_KIND_COUNT; kind++)
        if (profile_advice_of(&result->profile, kind))
            g_ptr_array_add(figures->advice[kind].grades, (void *)grade);
    for (size_t i = 0; i < figures->case_count; i++) {
        struct case_count *count = &figures->cases[i];
        const struct case_result *measured = result_case(result, count->test_case->name);
        if (!measured || verdict_precedes_running(measured->verdict))
            continue;
        count->ran++;
        if (measured->verdict == VERDICT_PASSED)
            continue;
        count->failed++;
        if (++count->verdicts[measured->verdict] > count->verdicts[count->commonest])
            count->commonest = measured->verdict;
    }
}

static int kinds_compare(const void *left, const void *right)
{
    const struct kind_count *a = left, *b = right;
    if (a->grades->len != b->grades->len)
        return a->grades->len > b->grades->len ? -1 : 1;
    return a->kind - b->kind;
}

static int cases_compare(const void *left, const void *right)
{
    const struct case_count *a = left, *b = right;
    size_t a_share = a->failed * MAX_OF(b->ran, 1), b_share = b->failed * MAX_OF(a->ran, 1);
    if (a_share != b_share)
        return a_share > b_share ? -1 : 1;
    return (int)(a->test_case - b->test_case);
}

void figures_finish(struct class_figures *figures)
{
    qsort(figures->faults, FINDING_KIND_COUNT, sizeof *figures->faults, kinds_compare);
    qsort(figures->advice, ADVICE_KIND_COUNT, sizeof *figures->advice, kinds_compare);
    qsort(figures->cases, figures->case_count, sizeof *figures->cases, cases_compare);
}

void figures_free(struct class_figures *figures)
{
    for (size_t i = 0; i < FINDING_KIND_COUNT; i++)
        g_ptr_array_unref(figures->faults[i].grades);
    for (size_t i = 0; i < ADVICE_KIND_COUNT; i++)
        g_ptr_array_unref(figures->advice[i].grades);
}

bool figures_take(struct class_figures *figures, const struct gradebook *book, struct error *error)
{
    figures_start(figures, book);
    bool ok = true;
    for (size_t i = 0; ok && i < book->count; i++) {
        const struct grade *grade = &book->grades[i];
        if (grade->state != GRADE_GRADED || !grade_has_result(grade))
            continue;
        struct result result;
        ok = gradebook_result(book, grade, &result, error);
        if (ok)
            figures_add(figures, grade, &result);
        result_free(&result);
    }
    figures_finish(figures);
    return ok;
}
