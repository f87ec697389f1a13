#include "grader/roll/policy.h"

#include <string.h>

void policy_paths_in(const struct store *store, struct policy_paths *paths)
{
    paths->encoding = store->encoding;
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

    policy->warnings = g_ptr_array_new_with_free_func(g_free);
    struct sheet_file files[COPY_COUNT];
    for (enum store_copy copy = 0; copy < COPY_COUNT; copy++)
        files[copy] = (struct sheet_file){paths->of[copy].text, paths->encoding,
                                          policy->assignment.late.time_zone, policy->warnings};
    const struct sheet_file *roster = &files[COPY_ROSTER];
    const struct sheet_file *overrides = &files[COPY_OVERRIDES];
    const struct sheet_file *sheet = &files[COPY_SHEET];
    const struct sheet_file *times = &files[COPY_TIMES];
    struct sheet_file sheet_quietly = {.path = sheet->path, .encoding = sheet->encoding};
    struct error unfit; /* whoever the sheet then fails to place is listed */
    if (*roster->path && *sheet->path &&
        !roster_load(&sheet_quietly, &policy->sheet_students, &unfit))
        roster_free(&policy->sheet_students);
    return (!*roster->path || roster_load(roster, &policy->roster, error)) &&
           (!*overrides->path ||
            overrides_load(overrides, &policy->assignment, &policy->overrides, error)) &&
           (!*sheet->path || times_load(sheet, TIMES_OPTIONAL, &policy->sheet_times, error)) &&
           (!*times->path || times_load(times, TIMES_REQUIRED, &policy->times, error));
}

void policy_free(struct policy *policy)
{
    roster_free(&policy->roster);
    roster_free(&policy->sheet_students);
    overrides_free(&policy->overrides);
    times_free(&policy->sheet_times);
    times_free(&policy->times);
    g_clear_pointer(&policy->warnings, g_ptr_array_unref);
}
