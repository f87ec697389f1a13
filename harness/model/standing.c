#include "harness/model/standing.h"

#include <math.h>
#include <string.h>

/* A kernel has reached a rung if it matches it to within measurement and a little more. */
#define RUNG_TOLERANCE 0.95
/* A CPU has no tensor cores, so its ladder ends below this rung. */
#define FIRST_TENSOR_RUNG "10-tensor-cores"

/* A rung that is no faster on this device than an earlier one is no step up, and is passed over. */
static void rungs_find(struct ladder_standing *standing, double gflops, enum device_type device)
{
    for (size_t i = 0; i < standing->ladder->rung_count && !standing->next; i++) {
        const struct rung *rung = &standing->ladder->rungs[i];
        if (device == DEVICE_CPU && strcmp(rung->name, FIRST_TENSOR_RUNG) == 0)
            break;
        if (standing->reached && rung->gflops <= standing->reached->gflops)
            continue;
        *(gflops < RUNG_TOLERANCE * rung->gflops ? &standing->next : &standing->reached) = rung;
    }
}

struct ladder_standing standing_find(const struct assignment *assignment,
                                     const struct result *result, const struct baseline *baseline)
{
    struct ladder_standing standing = {0};
    const struct profile *profile = &result->profile;
    bool passed = result->verdict == VERDICT_PASSED;
    if (passed && baseline && baseline->rung_count > 0 && isfinite(result->speed.gflops)) {
        standing.ladder = baseline;
        rungs_find(&standing, result->speed.gflops, result->device.type);
    } else if (passed && profile_predicts(profile) &&
               (standing.ladder = course_baseline(assignment))) {
        rungs_find(&standing, profile->gflops, DEVICE_GPU);
    }
    if (profile->advice_count > 0) {
        standing.advice = &profile->advice[0];
        standing.next = NULL;
    }
    return standing;
}

struct short_text speedup_shown(double speedup)
{
    struct short_text shown;
    if (speedup < 1.475)
        text_format(shown.text, sizeof shown.text, "about %.0f%% faster",
                    5 * round(20 * (speedup - 1)));
    else
        text_format(shown.text, sizeof shown.text, "about %g times as fast",
                    speedup < 3 ? round(10 * speedup) / 10 : round(speedup));
    return shown;
}

void next_idea_spell(const struct ladder_standing *standing, char text[NEXT_IDEA_SIZE])
{
    const struct profile_advice *advice = standing->advice;
    text[0] = '\0';
    if (advice)
        text_format(text, NEXT_IDEA_SIZE, "%s%s %s That should be %s.",
                    place_shown(advice->file, advice->line).text, advice->summary, advice->remedy,
                    speedup_shown(advice->speedup).text);
    else if (standing->next)
        text_format(text, NEXT_IDEA_SIZE, "%s, %s GFLOP/s. %s", standing->next->title,
                    text_of_gflops(standing->next->gflops).text, standing->next->idea);
    text_make_safe_line(text);
}
