#include "grader/roll/policy.h"

#include "grader/base/pattern.h"

#include <string.h>

void policy_paths_in(const struct store *store, struct policy_paths *paths)
{
    paths->encoding = store->encoding;
    for (enum store_copy copy = 0; copy < COPY_COUNT; copy++) {
        paths->of[copy] = store_copy_path(store, copy);
        paths->from_first_release[copy] = store_copy_is_from_first_release(store, copy);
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
                                          policy->assignment.late.time_zone, policy->warnings,
                                          paths->from_first_release[copy]};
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

size_t policy_sections(const struct policy *policy, const char *cell,
                       bool named[LATE_SECTIONS_MOST])
{
    static struct pattern separator = {.text = "\\s*(?:,?\\s+and\\s|[,;])\\s*"};
    const struct late_policy *late = &policy->assignment.late;
    if (late->section_count == 0)
        return 0;
    g_auto(GStrv) names = pattern_split(&separator, cell);
    g_autoptr(GPtrArray) keys = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(keys, id_key(cell));
    for (char **name = names; *name; name++)
        g_ptr_array_add(keys, id_key(*name));
    size_t count = 0;
    for (size_t i = 0; i < late->section_count; i++) {
        g_autofree char *listed = id_key(late->sections[i].name);
        named[i] = g_ptr_array_find_with_equal_func(keys, listed, g_str_equal, NULL);
        count += named[i];
    }
    return count;
}

struct late_rule policy_rule_for(const struct policy *policy, const struct roster_entry *entry)
{
    struct late_rule rule = policy->late;
    if (!entry)
        return rule;
    bool named[LATE_SECTIONS_MOST] = {false};
    size_t count = policy_sections(policy, entry->section, named);
    for (size_t i = 0, taken = 0; taken < count; i++) {
        if (named[i] && taken++ == 0)
            rule = policy->sections[i];
        else if (named[i])
            late_rule_widen(&rule, &policy->sections[i]);
    }
    if (entry->free_days >= 0)
        rule.free_days = entry->free_days;
    return rule;
}
