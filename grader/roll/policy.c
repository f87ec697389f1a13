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

static bool policy_read_dates(struct policy *policy, struct error *error)
{
    const struct late_policy *late = &policy->assignment.late;
    bool ok = late_rule_read(late, &policy->late, error);
    for (size_t i = 0; ok && i < late->section_count; i++)
        ok = late_rule_read_section(&policy->late, &late->sections[i], &policy->sections[i], error);
    return ok;
}

bool policy_load(const struct policy_paths *paths, struct policy *policy, struct error *error)
{
    memset(policy, 0, sizeof *policy);
    const char *assignment = paths->of[COPY_ASSIGNMENT].text;
    if (!assignment_load(*assignment ? assignment : NULL, &policy->assignment, error))
        return false;
    if (!policy_read_dates(policy, error))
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
    if (*sheet->path && !roster_load(&sheet_quietly, &policy->sheet_students, &unfit))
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

size_t policy_section(const struct policy *policy, const char *name)
{
    const struct late_policy *late = &policy->assignment.late;
    g_autofree char *key = id_key(name);
    for (size_t i = 0; i < late->section_count; i++) {
        g_autofree char *listed = id_key(late->sections[i].name);
        if (strcmp(key, listed) == 0)
            return i;
    }
    return late->section_count;
}

struct late_rule policy_rule_for(const struct policy *policy, const struct roster_entry *entry)
{
    if (!entry)
        return policy->late;
    size_t section = policy_section(policy, entry->section);
    struct late_rule rule =
        section < policy->assignment.late.section_count ? policy->sections[section] : policy->late;
    if (entry->free_days >= 0)
        rule.free_days = entry->free_days;
    return rule;
}
