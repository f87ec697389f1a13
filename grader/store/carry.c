#include "grader/store/carry.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

G_STATIC_ASSERT(CASES_MOST <= 8 * sizeof(case_set));

case_set cases_on(const struct assignment *assignment, enum device_type type)
{
    case_set cases = 0;
    for (size_t i = 0; i < assignment->case_count; i++)
        if (case_runs_on(&assignment->cases[i], type))
            cases |= CASE_BIT(i);
    return cases;
}

case_set timed_cases_on(const struct assignment *assignment, enum device_type type)
{
    case_set cases = cases_on(assignment, type);
    for (size_t i = 0; i < assignment->case_count; i++)
        if (assignment->cases[i].group != GROUP_TIMED)
            cases &= ~CASE_BIT(i);
    return cases;
}

/* The empty set if the assignment has no case of that name. */
static case_set case_named(const struct assignment *assignment, const struct result *result,
                           const char *name)
{
    const struct test_case *found = assignment_case(assignment, result->device.type, name);
    return found ? CASE_BIT(found - assignment->cases) : 0;
}

case_set disturbed_cases_of(const struct result *result, const struct assignment *assignment)
{
    case_set cases = 0;
    for (size_t i = 0; i < result->case_count; i++)
        if (result->cases[i].disturbed)
            cases |= case_named(assignment, result, result->cases[i].name);
    return cases;
}

case_set result_keep_cases(struct result *result, const struct assignment *assignment,
                           case_set wanted)
{
    struct case_result kept[CASES_MOST];
    case_set left = 0;
    size_t count = 0;
    for (size_t i = 0; i < assignment->case_count; i++) {
        const struct case_result *measured = result_case(result, assignment->cases[i].name);
        if (measured && (wanted & cases_on(assignment, result->device.type) & CASE_BIT(i))) {
            kept[count++] = *measured;
            left |= CASE_BIT(i);
        }
    }
    memcpy(result->cases, kept, count * sizeof *kept);
    result->case_count = count;

    count = 0;
    for (size_t i = 0; i < result->finding_count; i++) {
        struct finding *finding = &result->findings[i];
        if (!finding->case_name[0] || (case_named(assignment, result, finding->case_name) & left))
            result->findings[count++] = *finding;
        else
            free(finding->detail);
    }
    result->finding_count = count;
    if (left)
        result_conclude(result);
    return left;
}

case_set result_carry_cases(struct result *result, const struct assignment *assignment,
                            case_set wanted)
{
    case_set explained = 0;
    bool loses_fault = false;
    for (size_t i = 0; i < result->finding_count; i++) {
        const struct finding *finding = &result->findings[i];
        if (!finding->case_name[0] || finding_type(finding->kind)->role != ROLE_FAULT)
            continue;
        case_set own = case_named(assignment, result, finding->case_name);
        explained |= own;
        loses_fault |= !(own & wanted);
    }
    case_set skipped = 0;
    bool loses_timeout = false;
    for (size_t i = 0; i < result->case_count; i++) {
        const struct case_result *next = &result->cases[i];
        case_set own = case_named(assignment, result, next->name);
        if (next->verdict == VERDICT_SKIPPED)
            skipped |= own;
        /* A fault that breaks several cases is explained only at the first of them. */
        else if (loses_fault && next->verdict != VERDICT_PASSED)
            wanted &= explained | ~own;
        /* A build that ran out of time is a build error. */
        if (next->verdict == VERDICT_TIMEOUT || next->verdict == VERDICT_BUILD_ERROR)
            loses_timeout |= !(own & wanted);
    }
    /* A case is skipped because others ran out of time, so it stands only as long as they do. */
    return result_keep_cases(result, assignment, loses_timeout ? wanted & ~skipped : wanted);
}

bool result_join(struct result *whole, const struct result *part,
                 const struct assignment *assignment, struct error *error)
{
    /* The report offers the seed as the way to repeat a failure. */
    if (whole->verdict == VERDICT_PASSED && part->verdict != VERDICT_PASSED)
        text_copy(whole->seed, sizeof whole->seed, part->seed);
    whole->confined &= part->confined;
    /* The profile that was made beside more cases knows better where the kernel is right. */
    if (part->profile.format[0] &&
        (!whole->profile.format[0] || part->case_count > whole->case_count))
        whole->profile = part->profile;
    for (size_t i = 0; i < part->case_count; i++)
        whole->cases[whole->case_count++] = part->cases[i];
    for (size_t i = 0; i < part->finding_count; i++)
        if (!result_add_finding(whole, &part->findings[i], error))
            return false;
    result_keep_cases(whole, assignment, EVERY_CASE);
    return true;
}
