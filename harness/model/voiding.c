#include "harness/model/voiding.h"

static bool case_endangers_speed(const struct case_result *judged)
{
    return (judged->verdict == VERDICT_RACE || judged->verdict == VERDICT_MEMORY_ERROR) &&
           shape_is_aligned(judged->shape);
}

bool result_endangers_speed(const struct result *result)
{
    for (size_t i = 0; i < result->case_count; i++)
        if (case_endangers_speed(&result->cases[i]))
            return true;
    return false;
}

/* Whether there are such faults, and the rule would excuse them all. */
static bool faults_are_elsewhere(const struct assignment *assignment, const struct result *result,
                                 const struct case_result *timed)
{
    for (size_t i = 0; i < result->case_count; i++) {
        const struct case_result *other = &result->cases[i];
        if (case_endangers_speed(other) &&
            (other->verdict == VERDICT_RACE || shapes_are_proportional(other->shape, timed->shape)))
            return false;
    }
    return assignment->speed.voided_by == VOIDED_BY_OWN_PROPORTIONS &&
           timed->group == GROUP_TIMED && timed->verdict == VERDICT_PASSED &&
           result_endangers_speed(result);
}

bool speed_is_voided(const struct assignment *assignment, const struct result *result,
                     const struct case_result *timed)
{
    return result_endangers_speed(result) && !speed_is_spared(assignment, result, timed);
}

bool speed_is_spared(const struct assignment *assignment, const struct result *result,
                     const struct case_result *timed)
{
    return timed->clean_scaled_down && faults_are_elsewhere(assignment, result, timed);
}

bool speed_could_be_spared(const struct assignment *assignment, const struct result *result,
                           const struct case_result *timed)
{
    return !timed->clean_scaled_down && faults_are_elsewhere(assignment, result, timed);
}
