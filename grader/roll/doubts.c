#include "grader/roll/doubts.h"

#include "grader/base/notes.h"
#include "grader/course/course.h"

#include <math.h>
#include <string.h>

#define TERM_DAYS 180

static int64_t rule_deadline(const struct late_rule *rule)
{
    return rule->due != TIME_NONE ? rule->due : rule->cutoff;
}

/* An excusal leaves no score, and a final score leaves nothing to adjust, whether they are in the
 * student's row or in their team's. */
static void override_check_outranked(const struct override *override, const struct override *other,
                                     const char *id, GPtrArray *warnings)
{
    if (!override || !other)
        return;
    if (other->excused && !isnan(override->score))
        note_add(warnings,
                 "line %d of the overrides excuses %s, so the score on line %d is not given",
                 other->line, id, override->line);
    if (!isnan(other->score) && override->adjust != 0)
        note_add(
            warnings,
            "line %d of the overrides sets %s's final score, so the adjust on line %d adds nothing",
            other->line, id, override->line);
}

/* A row that does nothing is likely a slip of a column or of a year. */
static void override_check(const struct policy *policy, const struct student *student,
                           const struct override *override, GPtrArray *warnings)
{
    const struct assignment *assignment = &policy->assignment;
    struct late_rule plain = policy_rule_for(policy, student->entry);
    struct late_rule own = late_rule_extended(&plain, override);
    bool extends = own.due != plain.due || own.cutoff != plain.cutoff;
    bool does_more =
        override->excused || !isnan(override->score) || override->adjust != 0 || *override->comment;
    for (size_t i = 0; i < assignment->part_count; i++) {
        const struct marked_part *part = &assignment->parts[i];
        does_more |= !isnan(override->marks[i]);
        if (override->marks[i] > part->points)
            note_add(warnings, "line %d of the overrides gives %s %g for %s, which is out of %g",
                     override->line, override->id, override->marks[i], part->name, part->points);
    }
    override_check_outranked(override, override, override->id, warnings);
    if (!extends && (override->due != TIME_NONE || override->extra_seconds != 0))
        note_add(warnings, "the extension on line %d changes nothing for %s: %s", override->line,
                 override->id,
                 rule_deadline(&plain) == TIME_NONE ? "the assignment has no late.due"
                                                    : "it is no later than the due date");
    else if (!extends && !does_more && assignment->part_count == 0)
        note_add(warnings, "the override on line %d gives %s no extension, excusal or score",
                 override->line, override->id);
}

static void overrides_check(const struct policy *policy, const GPtrArray *students,
                            GPtrArray *warnings)
{
    g_autoptr(GHashTable) checked = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < students->len; i++) {
        const struct student *student = students->pdata[i];
        override_check_outranked(student->override, student->team_override, student->id, warnings);
        if (student->override)
            override_check(policy, student, student->override, warnings);
        if (student->team_override && g_hash_table_add(checked, (void *)student->team_override))
            override_check(policy, student, student->team_override, warnings);
    }
}

static void sections_check(const struct policy *policy, GPtrArray *warnings)
{
    const struct late_policy *late = &policy->assignment.late;
    bool used[LATE_SECTIONS_MOST] = {false};
    const char *example = NULL;
    for (size_t i = 0; i < policy->roster.count; i++) {
        const char *section = policy->roster.students[i].section;
        bool named[LATE_SECTIONS_MOST] = {false};
        if (policy_sections(policy, section, named) == 0 && *section)
            example = section;
        for (size_t j = 0; j < late->section_count; j++)
            used[j] |= named[j];
    }
    for (size_t i = 0; i < late->section_count; i++)
        if (!used[i])
            note_add(warnings,
                     "late.sections has dates for \"%s\", but the roster puts nobody in that "
                     "section%s%s%s",
                     late->sections[i].name, example ? ". It has sections such as \"" : "",
                     example ? example : "", example ? "\"" : "");
}

bool student_has_disputed_time(const struct student *student, const struct policy *policy)
{
    int64_t submitted = student_submitted(student);
    return submitted != TIME_NONE && student->chosen->attempt->marked_late &&
           submitted <= policy_rule_for(policy, student->entry).due;
}

static void times_check(const struct policy *policy, const GPtrArray *students, GPtrArray *warnings)
{
    size_t timeless = 0, disputed = 0;
    const struct student *first_disputed = NULL, *far = NULL;
    for (guint i = 0; i < students->len; i++) {
        const struct student *student = students->pdata[i];
        int64_t deadline = rule_deadline(&student->rule), submitted = student_submitted(student);
        if (!student->chosen || deadline == TIME_NONE)
            continue;
        timeless += submitted == TIME_NONE;
        if (student_has_disputed_time(student, policy) && disputed++ == 0)
            first_disputed = student;
        /* Such as last year's due date, or a year read as a day. */
        if (!far && submitted != TIME_NONE && ABS(submitted - deadline) / DAY_SECONDS >= TERM_DAYS)
            far = student;
    }
    if (timeless > 0)
        note_add(warnings,
                 "submissions with no recorded time, and so no late penalty: %zu. Give their times "
                 "with --times, or Moodle's with --sheet",
                 timeless);
    if (first_disputed)
        note_add(
            warnings,
            "submissions that Canvas marks LATE, but whose listed time is on time, and so costs "
            "nothing: %zu (the first is %s's). Are the times, their zone and late.due right?",
            disputed, first_disputed->id);
    if (far)
        note_add(warnings, "%s handed in at %s, far from the deadline of %s. Are both dates right?",
                 far->id, date_shown(student_submitted(far), far->rule.zone).text,
                 date_shown(rule_deadline(&far->rule), far->rule.zone).text);
}

/* The attempt of a teammate that has other files than the one that counts, and may be later. */
static const struct attempt *rival_find(const struct student *student)
{
    const struct dated_attempt *chosen = student->chosen;
    for (guint i = 0; chosen && !chosen->facts.staff_chose && i < student->history->len; i++) {
        const struct dated_attempt *other =
            &g_array_index(student->history, struct dated_attempt, i);
        bool is_ordered = other->facts.time != TIME_NONE && other->facts.time != chosen->facts.time;
        if (!is_ordered && other->facts.holds == HOLDS_KERNEL &&
            strcmp(other->attempt->id, chosen->attempt->id) != 0 &&
            !hash_equal(attempt_source(other->attempt), attempt_source(chosen->attempt)))
            return other->attempt;
    }
    return NULL;
}

static void teams_check(const struct policy *policy, const GPtrArray *students, GPtrArray *warnings)
{
    g_autoptr(GHashTable) checked = g_hash_table_new(NULL, NULL);
    for (guint i = 0; policy->assignment.counts == KEEP_LATEST && i < students->len; i++) {
        const struct student *student = students->pdata[i];
        const struct attempt *rival = *student->team && g_hash_table_add(checked, student->history)
                                          ? rival_find(student)
                                          : NULL;
        if (rival)
            note_add(warnings,
                     "the team \"%s\" is graded on %s, but %s differs, and no time says which came "
                     "last. Give their times, or pick one: gemm-grader choose RUN %s",
                     student->team, student->chosen->attempt->origin, rival->origin, student->id);
    }
}

void doubts_find(const struct policy *policy, const GPtrArray *students, GPtrArray *warnings)
{
    struct error doubt;
    if (course_doubt_thresholds(&policy->assignment, &doubt))
        note_add(warnings, "%s", doubt.message);
    overrides_check(policy, students, warnings);
    sections_check(policy, warnings);
    times_check(policy, students, warnings);
    teams_check(policy, students, warnings);
}
