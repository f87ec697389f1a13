#include "grader/score/grade.h"

#include "grader/score/rank.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *const grade_state_names[] = {"graded", "missing", "excused", "ungraded", NULL};

const struct review_text review_texts[REVIEW_COUNT] = {
    [REVIEW_UNMEASURED] = {"unmeasured", "has no score yet: run grade again"},
    [REVIEW_UNMARKED] = {"unmarked", "has a part with no mark yet, so the score is not whole"},
    [REVIEW_UNUSABLE] = {"unusable", "handed in something with no usable kernel"},
    [REVIEW_NOT_IN_ROSTER] = {"not-in-roster", "is not on the roster"},
    [REVIEW_INTAKE_CHOICE] = {"intake-choice", "a file or a student had to be chosen"},
    [REVIEW_ATTACHED] = {"attached", "has a launch.h from staff"},
    [REVIEW_STAFF_CHOICE] = {"staff-choice", "is graded on an attempt that staff chose"},
    [REVIEW_LATE_UNKNOWN] = {"marked-late", "is marked LATE, but has no time and so no penalty"},
    [REVIEW_LATE_DISPUTED] = {"late-disputed", "is marked LATE, but its listed time is on time"},
    [REVIEW_PAST_CUTOFF] = {"past-cutoff", "came after the cut-off"},
    [REVIEW_DISTURBED] = {"disturbed", "had unsteady times"},
    [REVIEW_NOT_INSPECTED] = {"not-inspected", "was not inspected for races and stray reads"},
    [REVIEW_POCL_BUG] = {"pocl-bug", "may have met a known bug of PoCL"},
    [REVIEW_OTHER_KERNELS] = {"other-kernels", "may have been meant to run with its other kernels"},
    [REVIEW_UNCONFINED] = {"unconfined", "ran unconfined"},
};

static const struct speed no_speed = {NAN, NAN, NAN};

static double hundredths(double points)
{
    return round(points * 100) / 100;
}

static bool verdict_is_measured(enum verdict verdict)
{
    return verdict != VERDICT_MISSING && verdict != VERDICT_SYSTEM_ERROR;
}

struct measurement *measurement_new(struct hash source, size_t timed_count)
{
    bool has_kernel = source.text[0] != '\0';
    struct measurement *made = g_malloc(sizeof *made + timed_count * sizeof made->timed[0]);
    *made =
        (struct measurement){.source = source,
                             .verdict = has_kernel ? VERDICT_SYSTEM_ERROR : VERDICT_MISSING,
                             .message = has_kernel ? "not measured yet" : "nothing was handed in",
                             .measured = TIME_NONE,
                             .review[REVIEW_UNMEASURED] = has_kernel,
                             .points = has_kernel ? NAN : 0,
                             .baseline_share = NAN,
                             .speed = no_speed};
    for (size_t i = 0; i < timed_count; i++)
        made->timed[i] = no_speed;
    return made;
}

void measurement_take(struct measurement *measurement, const struct result *result,
                      const struct record *record, const struct points *points)
{
    bool *review = measurement->review;
    measurement->verdict = result->verdict;
    measurement->measured = record->measured;
    measurement->inspection_off = record->inspection_off;
    measurement->speed = result->speed;
    review[REVIEW_DISTURBED] = record->drifted || result_is_disturbed(result);
    review[REVIEW_NOT_INSPECTED] =
        !result->inspected || result_finding(result, FINDING_NOT_INSPECTED) != NULL;
    review[REVIEW_POCL_BUG] = result_finding(result, FINDING_POCL_BUG) != NULL;
    review[REVIEW_OTHER_KERNELS] = result_finding(result, FINDING_OTHER_KERNELS) != NULL;
    review[REVIEW_UNCONFINED] = result_finding(result, FINDING_UNCONFINED) != NULL;
    if (!points)
        return;
    review[REVIEW_UNMEASURED] = false;
    measurement->baseline_share = points->baseline_share;
    measurement->points = points->total.earned;
    memcpy(measurement->groups, points->groups, sizeof measurement->groups);
}

bool measurement_has_result(const struct measurement *measurement)
{
    return verdict_is_measured(measurement->verdict);
}

struct graded_attempt attempt_grade(const struct dated_attempt *dated, const struct late_rule *rule,
                                    const struct measurement *measurement)
{
    struct graded_attempt graded = {.attempt = dated->attempt,
                                    .facts = dated->facts,
                                    .late = lateness_of(rule, dated->facts.time),
                                    .measurement = measurement};
    bool may_rank = measurement->verdict == VERDICT_PASSED && !graded.late.past_cutoff;
    graded.facts.merit = may_rank ? measurement->speed.gflops : NAN;
    graded.score = hundredths(measurement->points * (1 - graded.late.fraction));
    return graded;
}

static const char *texts_join(GStringChunk *texts, const char *first, const char *second)
{
    g_autofree char *both = g_strconcat(first, *first && *second ? " " : "", second, NULL);
    return *both ? g_string_chunk_insert(texts, both) : "";
}

/* A student's own row comes after their team's: its marks replace, and its adjustment adds. */
static void grade_take_override(struct grade *grade, const struct override *override,
                                const struct assignment *assignment, GStringChunk *texts)
{
    if (!override)
        return;
    for (size_t i = 0; i < assignment->part_count; i++)
        if (!isnan(override->marks[i]))
            grade->marks[i] = override->marks[i];
    if (!isnan(override->score))
        grade->override = override->score;
    if (override->excused)
        grade->state = GRADE_EXCUSED;
    grade->adjust += override->adjust;
    grade->reason = texts_join(texts, grade->reason, override->reason);
    grade->comment = texts_join(texts, grade->comment, override->comment);
}

void grade_begin(struct grade *grade, const struct student *student,
                 const struct assignment *assignment, GStringChunk *texts)
{
    const struct roster_entry *entry = student->entry;
    *grade = (struct grade){.id = student->id,
                            .name = student->name,
                            .nickname = entry ? entry->nickname : "",
                            .team = student->team,
                            .section = entry ? entry->section : "",
                            .site_id = "",
                            .site_team = student->site_team,
                            .off_board = entry && entry->off_board,
                            .state = GRADE_MISSING,
                            .origin = "",
                            .comment = "",
                            .override = NAN,
                            .reason = "",
                            .notes = ""};
    for (size_t i = 0; i < PARTS_MOST; i++)
        grade->marks[i] = NAN;
    grade_take_override(grade, student->team_override, assignment, texts);
    grade_take_override(grade, student->override, assignment, texts);
}

double grade_marks(const struct grade *grade, const struct assignment *assignment)
{
    double sum = 0;
    for (size_t i = 0; i < assignment->part_count; i++)
        sum += isnan(grade->marks[i]) ? 0 : grade->marks[i];
    return sum;
}

double grade_penalty_base(const struct grade *grade, const struct assignment *assignment,
                          double points)
{
    return points +
           (assignment->late.applies_to == PENALTY_ON_TOTAL ? grade_marks(grade, assignment) : 0);
}

double grade_merit_of(const struct grade *grade, const struct assignment *assignment,
                      const struct graded_attempt *attempt)
{
    if (attempt->facts.holds == HOLDS_NOTHING)
        return NAN;
    /* One that has no score yet may be the best, so it is taken, and the grade waits for it. */
    if (isnan(attempt->measurement->points))
        return INFINITY;
    double kept = grade_penalty_base(grade, assignment, attempt->measurement->points) *
                  (1 - attempt->late.fraction);
    /* Of two equal scores, the one that spends fewer free days is worth a little more. */
    return hundredths(kept) - attempt->late.free_days_used * 1e-6;
}

/* The site knows a student by the attempt that counts if that is their own, or else by their last.
 */
static void grade_take_site(struct grade *grade, const struct student *student)
{
    const struct attempt *chosen = student->chosen ? student->chosen->attempt : NULL, *own = NULL;
    for (guint i = 0; i < student->attempts->len && !(own && own == chosen); i++)
        own = student_attempt(student, i)->attempt;
    if (!own && !chosen)
        return;
    grade->site = (own ? own : chosen)->site;
    grade->site_id = own ? own->id : "";
    if (student->site_id && student->site == grade->site)
        grade->site_id = student->site_id;
}

static void grade_take_attempt(struct grade *grade, const struct student *student)
{
    const struct attempt *attempt = student->chosen->attempt;
    enum attempt_state state = attempt_state_of(attempt);
    grade->origin = attempt->origin;
    grade->marked_late = attempt->marked_late;
    grade->review[REVIEW_ATTACHED] = attempt->attachment.source.text[0] != '\0';
    grade->review[REVIEW_STAFF_CHOICE] = student->chosen->facts.staff_chose;
    grade->review[REVIEW_LATE_UNKNOWN] = attempt->marked_late && grade->submitted == TIME_NONE;
    grade->review[REVIEW_PAST_CUTOFF] = grade->late.past_cutoff;
    grade->review[REVIEW_UNUSABLE] = state != ATTEMPT_READY;
    if (state != ATTEMPT_READY)
        grade->message = attempt_problem(attempt);
    /* A refusal may be our limit's doing, so staff decide what it is worth. */
    if (state == ATTEMPT_REFUSED)
        grade->points = NAN;
}

static void grade_take_measurement(struct grade *grade, const struct measurement *measurement)
{
    grade->source = measurement->source;
    grade->verdict = measurement->verdict;
    grade->message = measurement->message;
    grade->measured = measurement->measured;
    grade->proposed = measurement->proposed;
    grade->points = measurement->points;
    memcpy(grade->groups, measurement->groups, sizeof grade->groups);
    memcpy(grade->review, measurement->review, sizeof grade->review);
}

static void grade_score(struct grade *grade, const struct assignment *assignment)
{
    size_t marked = 0;
    for (size_t i = 0; i < assignment->part_count; i++)
        marked += isnan(grade->marks[i]) ? 0 : 1;
    bool is_scored = !isnan(grade->points);
    double base = grade_penalty_base(grade, assignment, grade->points);
    double beside = grade->points + grade_marks(grade, assignment) - base + grade->adjust;
    grade->penalty = is_scored ? base * grade->late.fraction : 0;
    grade->score =
        is_scored ? hundredths(fmax(0, base * (1 - grade->late.fraction) + beside)) : NAN;
    if (grade->state == GRADE_EXCUSED) {
        grade->score = grade->override = NAN;
    } else if (!isnan(grade->override)) {
        grade->state = GRADE_GRADED;
        grade->score = grade->override;
    } else if (!is_scored) {
        grade->state = GRADE_UNGRADED;
    } else {
        if (grade->source.text[0] || marked > 0 || grade->adjust != 0)
            grade->state = GRADE_GRADED;
        /* An attempt with no kernel may still hold a report. */
        grade->review[REVIEW_UNMARKED] =
            marked < assignment->part_count &&
            (grade->state == GRADE_GRADED || grade->review[REVIEW_UNUSABLE]);
    }
}

/* The attempt that the board's rule keeps, whether or not it may be ranked; NULL if none. */
static const struct graded_attempt *grade_kept_on_board(const struct grade *grade,
                                                        enum board_keep keep)
{
    struct attempt_facts *facts = g_new(struct attempt_facts, grade->history_count + 1);
    for (size_t i = 0; i < grade->history_count; i++)
        facts[i] = grade->history[i].facts;
    size_t kept = attempt_choose(facts, grade->history_count, keep, grade->late.closing);
    g_free(facts);
    return kept < grade->history_count ? &grade->history[kept] : NULL;
}

void grade_finish(struct grade *grade, const struct student *student,
                  const struct assignment *assignment, const struct measurement *measurement)
{
    grade->submitted = student_submitted(student);
    grade->late = student->late;
    grade_take_measurement(grade, measurement);
    grade_take_site(grade, student);
    if (student->chosen)
        grade_take_attempt(grade, student);
    grade_score(grade, assignment);

    const struct graded_attempt *kept = grade_kept_on_board(grade, assignment->board.keep);
    if (kept && !isnan(kept->facts.merit) && grade->state != GRADE_EXCUSED)
        grade->ranked = kept;
    const struct measurement *shown = grade->ranked ? grade->ranked->measurement : measurement;
    grade->speed = shown->speed;
    grade->timed = shown->timed;
    grade->baseline_share = shown->baseline_share;
    grade->review[REVIEW_DISTURBED] |= shown->review[REVIEW_DISTURBED];
}

bool grade_has_result(const struct grade *grade)
{
    return verdict_is_measured(grade->verdict);
}

/* What a grade is sorted by: the ranked come first. */
static double grade_sort_key(const struct grade *grade)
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
    if (grade_sort_key(a) != grade_sort_key(b))
        return grade_sort_key(a) > grade_sort_key(b) ? -1 : 1;
    int by_team = strcmp(a->team, b->team);
    return by_team ? by_team : strcmp(a->id, b->id);
}

void grades_rank(struct grade *grades, size_t count)
{
    if (count == 0)
        return;
    g_autofree struct contender *contenders = g_new(struct contender, count);
    g_autoptr(GHashTable) first_of_team = g_hash_table_new(g_str_hash, g_str_equal);
    size_t entered = 0;
    for (struct grade *grade = grades; grade < grades + count; grade++) {
        if (!grade->ranked || g_hash_table_contains(first_of_team, grade->team))
            continue;
        if (*grade->team)
            g_hash_table_insert(first_of_team, (char *)grade->team, grade);
        contenders[entered++] =
            (struct contender){.name = grade->id, .speed = grade->speed, .record = grade};
    }
    rank_contenders(contenders, entered);
    for (size_t i = 0; i < entered; i++)
        ((struct grade *)contenders[i].record)->rank = contenders[i].rank;
    for (struct grade *grade = grades; grade < grades + count; grade++)
        if (grade->ranked && *grade->team)
            grade->rank = ((struct grade *)g_hash_table_lookup(first_of_team, grade->team))->rank;
    qsort(grades, count, sizeof *grades, grades_compare);
}
