#include "grader/roll/counting.h"

static bool attempt_replaces(const struct attempt_facts *next, const struct attempt_facts *best)
{
    static const int worth[] = {[HOLDS_NOTHING] = 0, [HOLDS_SKELETON] = 1, [HOLDS_KERNEL] = 2};
    if (next->holds != best->holds)
        return worth[next->holds] > worth[best->holds];
    return next->time >= best->time;
}

size_t attempt_choose(const struct attempt_facts *attempts, size_t count, int64_t cutoff)
{
    size_t best = count;
    for (size_t i = 0; i < count; i++)
        if ((cutoff == TIME_NONE || attempts[i].time <= cutoff) &&
            (best == count || attempt_replaces(&attempts[i], &attempts[best])))
            best = i;
    return best;
}
