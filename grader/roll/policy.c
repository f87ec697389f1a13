#include "grader/roll/policy.h"

#include <string.h>

void policy_paths_in(const struct store *store, struct policy_paths *paths)
{
    for (enum store_copy copy = 0; copy < COPY_COUNT; copy++) {
        paths->of[copy] = store_copy_path(store, copy);
        if (copy != COPY_ASSIGNMENT && !path_is_file(paths->of[copy].text))
            paths->of[copy].text[0] = '\0';
    }
}

bool policy_load(const struct policy_paths *paths, struct policy *policy, struct error *error)
{
    memset(policy, 0, sizeof *policy);
    const char *assignment = paths->of[COPY_ASSIGNMENT].text;
    if (!assignment_load(*assignment ? assignment : NULL, &policy->assignment, error))
        return false;
    if (!late_rule_read(&policy->assignment.late, &policy->late, error))
        return error_context(error, "%s", assignment);

    const char *zone = policy->assignment.late.time_zone;
    const char *roster = paths->of[COPY_ROSTER].text;
    const char *overrides = paths->of[COPY_OVERRIDES].text;
    const char *sheet = paths->of[COPY_SHEET].text;
    const char *times = paths->of[COPY_TIMES].text;
    struct error unfit; /* whoever the sheet then fails to place is listed */
    if (*roster && *sheet && !roster_load(sheet, &policy->sheet_students, &unfit))
        roster_free(&policy->sheet_students);
    return (!*roster || roster_load(roster, &policy->roster, error)) &&
           (!*overrides || overrides_load(overrides, zone, &policy->overrides, error)) &&
           (!*sheet || times_load_sheet(sheet, zone, &policy->sheet_times, error)) &&
           (!*times || times_load(times, zone, &policy->times, error));
}

void policy_free(struct policy *policy)
{
    roster_free(&policy->roster);
    roster_free(&policy->sheet_students);
    overrides_free(&policy->overrides);
    times_free(&policy->sheet_times);
    times_free(&policy->times);
}
