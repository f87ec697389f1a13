#include "grader/measure/drift.h"

#include "harness/model/voiding.h"

#include <math.h>

/* A quiet GPU repeats within 1%. A CPU shares its caches and its power with everything else. */
#define GPU_USUAL_RATIO 1.03
#define CPU_USUAL_RATIO 1.25

const char *const drift_names[] = {"none", "slower", "faster", NULL};

enum drift drift_between(double before, double now, enum device_type type)
{
    double ratio = type == DEVICE_GPU ? GPU_USUAL_RATIO : CPU_USUAL_RATIO;
    if (now * ratio < before)
        return DRIFT_SLOWER;
    return before * ratio < now ? DRIFT_FASTER : DRIFT_NONE;
}

bool drift_could_change(const struct assignment *assignment, const struct result *result)
{
    for (size_t i = 0; i < result->case_count; i++)
        if (result->cases[i].verdict == VERDICT_TIMEOUT ||
            (!isnan(result->cases[i].speed.gflops) &&
             !speed_is_voided(assignment, result, &result->cases[i])))
            return true;
    return result->verdict == VERDICT_TIMEOUT;
}
