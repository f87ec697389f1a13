#include "harness/supervisor/known_failures.h"

#include <math.h>

struct symptom symptom_of(const struct outcome *failure, const struct test_case *test_case)
{
    return (struct symptom){failure->verdict, failure->finding.kind,
                            failure->verdict == VERDICT_WRONG_ANSWER && isnan(failure->worst.found),
                            test_case->hidden};
}

static bool symptoms_agree(struct symptom a, struct symptom b)
{
    return a.verdict == b.verdict && a.kind == b.kind && a.has_nan == b.has_nan &&
           a.is_hidden == b.is_hidden;
}

/* `count` if it has none. */
static size_t place_of(const struct known_failures *known, struct symptom symptom)
{
    size_t at = 0;
    while (at < known->count && !symptoms_agree(known->items[at].symptom, symptom))
        at++;
    return at;
}

void known_failures_add(struct known_failures *known, struct known_failure failure)
{
    size_t at = place_of(known, failure.symptom);
    if (at == COUNT_OF(known->items))
        return;
    known->items[at] = failure;
    known->count = MAX_OF(known->count, at + 1);
}

const struct known_failure *known_failures_find(const struct known_failures *known,
                                                struct symptom symptom)
{
    size_t at = place_of(known, symptom);
    return at < known->count ? &known->items[at] : NULL;
}
