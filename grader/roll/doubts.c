#include "grader/roll/doubts.h"

#include "grader/course/course.h"

#include <math.h>

#define TERM_DAYS 180

#define warn(warnings, ...) g_ptr_array_add(warnings, g_strdup_printf(__VA_ARGS__))

static int64_t rule_deadline(const struct late_rule *rule)
{
    return rule->due != TIME_NONE ? rule->due : rule->cutoff;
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
            warn(warnings, "line %d of the overrides gives %s %g for %s, which is out of %g",
                 override->line, override->id, override->marks[i], part->name, part->points);
    }
    if (!isnan(override->score) && override->adjust != 0)
        warn(warnings, "line %d of the overrides sets %s's final score, so its adjust adds nothing",
             override->line, override->id);
    if (!extends && (override->due != TIME_NONE || override->extra_seconds != 0))
        warn(warnings, "the extension on line %d changes nothing for %s: %s", override->line,
             override->id,
             rule_deadline(&plain) == TIME_NONE ? "the assignment has no late.due"
                                                : "it is no later than the due date");
    else if (!extends && !does_more && assignment->part_count == 0)
        warn(warnings, "the override on line %d gives %s no extension, excusal or score",
             override->line, override->id);
}

static void overrides_check(const struct policy *policy, const GPtrArray *students,
                            GPtrArray *warnings)
{
    g_autoptr(GHashTable) checked = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < students->len; i++) {
        const struct student *student = students->pdata[i];
        if (student->override)
            override_check(policy, student, student->override, warnings);
        if (student->team_override && g_hash_table_add(checked, (void *)student->team_override))
            override_check(policy, student, student->team_override, warnings);
    }
}

static void sections_check(const struct policy *policy, GPtrArray *warnings)
{
    const struct late_policy *late = &policy->assignment.late;
    bool used[LATE_SECTIONS_MOST + 1] = {false};
    const char *example = NULL;
    for (size_t i = 0; late->section_count > 0 && i < policy->roster.count; i++) {
        const char *section = policy->roster.students[i].section;
        size_t place = policy_section(policy, section);
        used[place] = true;
        if (*section && place == late->section_count)
            example = section;
    }
    for (size_t i = 0; i < late->section_count; i++)
        if (!used[i])
            warn(warnings,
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
        warn(warnings,
             "submissions with no recorded time, and so no late penalty: %zu. Give their times "
             "with --times, or Moodle's with --sheet",
             timeless);
    if (first_disputed)
        warn(warnings,
             "submissions that Canvas marks LATE, but whose listed time is on time, and so costs "
             "nothing: %zu (the first is %s's). Are the times, their zone and late.due right?",
             disputed, first_disputed->id);
    if (far)
        warn(warnings, "%s handed in at %s, far from the deadline of %s. Are both dates right?",
             far->id, date_shown(student_submitted(far), far->rule.zone).text,
             date_shown(rule_deadline(&far->rule), far->rule.zone).text);
}

void doubts_find(const struct policy *policy, const GPtrArray *students, GPtrArray *warnings)
{
    struct error doubt;
    if (!course_check_thresholds(&policy->assignment, &doubt))
        warn(warnings, "%s", doubt.message);
    overrides_check(policy, students, warnings);
    sections_check(policy, warnings);
    times_check(policy, students, warnings);
}
