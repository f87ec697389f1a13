#include "harness/supervisor/known_failures.h"

#include <math.h>

struct known_failure *known_failure_like(struct known_failures *known,
                                         const struct test_case *test_case,
                                         const struct outcome *outcome)
{
    /* On an aligned shape the kind of a failure decides the points for speed. And a crash may be
     * the machine's fault, which must be ruled out each time. */
    if (shape_is_aligned(test_case->shape) ||
        (outcome->verdict != VERDICT_MEMORY_ERROR && outcome->verdict != VERDICT_WRONG_ANSWER))
        return NULL;
    enum symptom symptom = outcome->verdict == VERDICT_MEMORY_ERROR || isnan(outcome->worst.found)
                               ? SYMPTOM_STRAY
                               : SYMPTOM_WRONG_NUMBER;
    struct known_failure *like = &(test_case->hidden ? known->hidden : known->visible)[symptom];
    like->symptom = symptom;
    return like;
}

bool failure_was_traced_to_stray(const struct known_failure *failure)
{
    return failure && failure->case_name && failure->symptom == SYMPTOM_STRAY &&
           failure->cause == VERDICT_MEMORY_ERROR;
}

bool failure_had_no_cause(const struct known_failure *failure)
{
    return failure && failure->case_name && failure->cause == VERDICT_PASSED;
}
