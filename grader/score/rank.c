#include "grader/score/rank.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static double sorting_speed(const struct contender *contender)
{
    return isnan(contender->speed.gflops) ? -1 : contender->speed.gflops;
}

static int contenders_compare(const void *left, const void *right)
{
    const struct contender *a = left;
    const struct contender *b = right;
    if (sorting_speed(a) != sorting_speed(b))
        return sorting_speed(a) > sorting_speed(b) ? -1 : 1;
    /* The first of a group decides how far it reaches, and that must not rest on names. */
    if (sorting_speed(a) > 0 && islessgreater(a->speed.low, b->speed.low))
        return a->speed.low < b->speed.low ? -1 : 1;
    return strcmp(a->name, b->name);
}

void rank_contenders(struct contender *contenders, size_t count)
{
    if (count == 0)
        return;
    qsort(contenders, count, sizeof *contenders, contenders_compare);
    size_t leader = 0;
    for (size_t i = 0; i < count; i++) {
        const struct speed *speed = &contenders[i].speed;
        const struct speed *fastest = &contenders[leader].speed;
        if (fmax(speed->high, speed->gflops) < fmin(fastest->low, fastest->gflops))
            leader = i;
        contenders[i].rank = isnan(speed->gflops) ? 0 : (int)leader + 1;
    }
}
