#include "grader/roll/counting.h"

#include <math.h>

static double merit_of(const struct attempt_facts *attempt)
{
    return isnan(attempt->merit) ? -INFINITY : attempt->merit;
}

static bool attempt_replaces(const struct attempt_facts *next, const struct attempt_facts *chosen,
                             enum board_keep keep)
{
    static const int worth[] = {[HOLDS_NOTHING] = 0, [HOLDS_SKELETON] = 1, [HOLDS_KERNEL] = 2};
    if (next->staff_chose != chosen->staff_chose)
        return next->staff_chose;
    if (keep == KEEP_BEST && merit_of(next) != merit_of(chosen))
        return merit_of(next) > merit_of(chosen);
    if (next->holds != chosen->holds)
        return worth[next->holds] > worth[chosen->holds];
    return next->time >= chosen->time;
}

size_t attempt_choose(const struct attempt_facts *attempts, size_t count, enum board_keep keep,
                      int64_t cutoff)
{
    size_t chosen = count;
    for (size_t i = 0; i < count; i++) {
        const struct attempt_facts *next = &attempts[i];
        bool may_count = next->staff_chose || cutoff == TIME_NONE || next->time <= cutoff;
        if (may_count && (chosen == count || attempt_replaces(next, &attempts[chosen], keep)))
            chosen = i;
    }
    return chosen;
}
