#include "grader/score/grade.h"

#include "grader/score/rank.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *const grade_state_names[] = {"graded", "missing", "excused", "ungraded", NULL};

const struct review_text review_texts[REVIEW_COUNT] = {
    [REVIEW_UNMEASURED] = {"unmeasured", "has no score yet: run grade again"},
    [REVIEW_UNUSABLE] = {"unusable", "handed in something with no usable kernel"},
    [REVIEW_NOT_IN_ROSTER] = {"not-in-roster", "is not on the roster"},
    [REVIEW_INTAKE_CHOICE] = {"intake-choice", "a file or a student had to be chosen"},
    [REVIEW_ATTACHED] = {"attached", "has a launch.h from staff"},
    [REVIEW_LATE_UNKNOWN] = {"marked-late", "is marked LATE, but has no time and so no penalty"},
    [REVIEW_PAST_CUTOFF] = {"past-cutoff", "came after the cut-off"},
    [REVIEW_DISTURBED] = {"disturbed", "had unsteady times"},
    [REVIEW_NOT_INSPECTED] = {"not-inspected", "was not inspected for races and stray reads"},
    [REVIEW_POCL_BUG] = {"pocl-bug", "may have met a known bug of PoCL"},
    [REVIEW_OTHER_KERNELS] = {"other-kernels", "may have been meant to run with its other kernels"},
    [REVIEW_UNCONFINED] = {"unconfined", "ran unconfined"},
};

static const struct speed no_speed = {NAN, NAN, NAN};

static void grade_take_attempt(struct grade *grade, const struct attempt *attempt)
{
    grade->site = attempt->site;
    grade->site_id = attempt->id;
    grade->origin = attempt->origin;
    grade->marked_late = attempt->marked_late;
    grade->source = attempt_source(attempt);
    grade->review[REVIEW_ATTACHED] = attempt->attachment.source.text[0] != '\0';
    grade->review[REVIEW_LATE_UNKNOWN] = attempt->marked_late && grade->submitted == TIME_NONE;
    grade->review[REVIEW_UNUSABLE] = attempt->state != ATTEMPT_READY;
    grade->message = attempt->problem;
    /* A refusal may be our limit's doing, so staff decide what it is worth. */
    if (attempt->state != ATTEMPT_EMPTY)
        grade->state = GRADE_UNGRADED;
    if (attempt->state == ATTEMPT_READY) {
        grade->verdict = VERDICT_SYSTEM_ERROR;
        grade->message = "not measured yet";
        grade->review[REVIEW_UNMEASURED] = true;
    }
}

void grade_begin(struct grade *grade, const struct student *student, double maximum)
{
    *grade = (struct grade){.id = student->id,
                            .name = student->name,
                            .nickname = student->entry ? student->entry->nickname : "",
                            .site_id = "",
                            .off_board = student->entry && student->entry->off_board,
                            .state = GRADE_MISSING,
                            .verdict = VERDICT_MISSING,
                            .message = "nothing was handed in",
                            .origin = "",
                            .submitted = student->submitted,
                            .measured = TIME_NONE,
                            .speed = no_speed,
                            .baseline_share = NAN,
                            .points = NAN,
                            .late = student->late,
                            .override = NAN,
                            .reason = "",
                            .maximum = maximum,
                            .notes = student->notes->str};
    grade->review[REVIEW_INTAKE_CHOICE] = student->doubtful;
    grade->review[REVIEW_PAST_CUTOFF] = student->late.past_cutoff;
    if (student->chosen)
        grade_take_attempt(grade, student->chosen);
    if (grade->state == GRADE_MISSING)
        grade->points = 0;
}

void grade_take_result(struct grade *grade, const struct result *result,
                       const struct record *record)
{
    grade->verdict = result->verdict;
    grade->measured = record->measured;
    grade->inspection_off = record->inspection_off;
    grade->speed = result->speed;
    grade->review[REVIEW_DISTURBED] = record->drifted || result_is_disturbed(result);
    grade->review[REVIEW_NOT_INSPECTED] = result_finding(result, FINDING_NOT_INSPECTED) != NULL;
    grade->review[REVIEW_POCL_BUG] = result_finding(result, FINDING_POCL_BUG) != NULL;
    grade->review[REVIEW_OTHER_KERNELS] = result_finding(result, FINDING_OTHER_KERNELS) != NULL;
    grade->review[REVIEW_UNCONFINED] = result_finding(result, FINDING_UNCONFINED) != NULL;
}

void grade_award(struct grade *grade, const struct points *points)
{
    grade->state = GRADE_GRADED;
    grade->review[REVIEW_UNMEASURED] = false;
    grade->baseline_share = points->baseline_share;
    grade->points = points->total.earned;
    memcpy(grade->groups, points->groups, sizeof grade->groups);
}

void grade_finish(struct grade *grade, const struct override *override)
{
    grade->score = lateness_apply(&grade->late, grade->points);
    grade->penalty = isnan(grade->points) ? 0 : grade->points * grade->late.fraction;
    if (!override)
        return;
    grade->reason = override->reason;
    if (override->excused) {
        grade->state = GRADE_EXCUSED;
        grade->score = NAN;
    } else if (!isnan(override->score)) {
        grade->state = GRADE_GRADED;
        grade->score = grade->override = override->score;
    }
}

bool grade_has_result(const struct grade *grade)
{
    return grade->verdict != VERDICT_MISSING && grade->verdict != VERDICT_SYSTEM_ERROR;
}

/* What a grade is sorted by: the ranked come first. */
static double grade_merit(const struct grade *grade)
{
    if (grade->rank > 0)
        return grade->speed.gflops;
    return isnan(grade->score) ? -INFINITY : grade->score;
}

static int grades_compare(const void *left, const void *right)
{
    const struct grade *a = left;
    const struct grade *b = right;
    if ((a->rank > 0) != (b->rank > 0))
        return a->rank > 0 ? -1 : 1;
    if (grade_merit(a) != grade_merit(b))
        return grade_merit(a) > grade_merit(b) ? -1 : 1;
    return strcmp(a->id, b->id);
}

void grades_rank(struct grade *grades, size_t count)
{
    if (count == 0)
        return;
    struct contender *contenders = g_new(struct contender, count);
    for (size_t i = 0; i < count; i++) {
        bool ranked = grades[i].verdict == VERDICT_PASSED && !grades[i].late.past_cutoff;
        contenders[i] = (struct contender){.name = grades[i].id,
                                           .speed = ranked ? grades[i].speed : no_speed,
                                           .record = &grades[i]};
    }
    rank_contenders(contenders, count);
    for (size_t i = 0; i < count; i++)
        ((struct grade *)contenders[i].record)->rank = contenders[i].rank;
    g_free(contenders);
    qsort(grades, count, sizeof *grades, grades_compare);
}
