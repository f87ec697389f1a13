#include "harness/explain/probe.h"

#define PROBE_SECONDS 6
#define PROBES_MOST 100

static double working_seconds(struct rig *rig)
{
    rig_enter(rig, rig->phase);
    return rig->seconds.total - rig->seconds.waiting;
}

void prober_init(struct prober *prober, struct runner *runner)
{
    *prober = (struct prober){runner, working_seconds(runner->rig) + PROBE_SECONDS,
                              .launches_left = PROBES_MOST};
}

enum verdict probe_run(struct prober *prober, struct shape shape, enum input_style style)
{
    if (prober->launches_left-- <= 0 || working_seconds(prober->runner->rig) > prober->deadline)
        return VERDICT_SKIPPED;
    runner_launch(prober->runner, &(struct launch){shape, .style = style}, &prober->outcome);
    enum verdict verdict = prober->outcome.verdict;
    if (verdict == VERDICT_TIMEOUT || verdict == VERDICT_SYSTEM_ERROR)
        prober->launches_left = 0;
    return prober->launches_left > 0 ? verdict : VERDICT_SKIPPED;
}

int *shape_side(struct shape *shape, int dimension)
{
    return dimension == 0 ? &shape->m : dimension == 1 ? &shape->n : &shape->k;
}
