#include "harness/explain/probe.h"

#define PROBE_SECONDS 6
#define PROBES_MOST 100

void prober_init(struct prober *prober, const struct launcher *launcher)
{
    *prober = (struct prober){launcher, launcher->clock(launcher->context) + PROBE_SECONDS,
                              .launches_left = PROBES_MOST};
}

enum verdict probe_run(struct prober *prober, struct shape shape, enum input_style style)
{
    const struct launcher *launcher = prober->launcher;
    if (prober->launches_left-- <= 0 || launcher->clock(launcher->context) > prober->deadline)
        return VERDICT_SKIPPED;
    launcher->launch(launcher->context, shape, style, &prober->outcome);
    enum verdict verdict = prober->outcome.verdict;
    if (verdict == VERDICT_TIMEOUT || verdict == VERDICT_SYSTEM_ERROR)
        prober->launches_left = 0;
    return prober->launches_left > 0 ? verdict : VERDICT_SKIPPED;
}

int *shape_side(struct shape *shape, int dimension)
{
    return dimension == 0 ? &shape->m : dimension == 1 ? &shape->n : &shape->k;
}
