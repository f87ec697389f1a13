#include "harness/model/points.h"

#include <math.h>
#include <string.h>

double speed_curve_at(const struct speed_curve *curve, double baseline_share)
{
    if (!(baseline_share > curve->zero_at))
        return 0;
    if (baseline_share >= curve->full_at)
        return 1;
    if (curve->curve == CURVE_LINEAR)
        return (baseline_share - curve->zero_at) / (curve->full_at - curve->zero_at);
    return log(baseline_share / curve->zero_at) / log(curve->full_at / curve->zero_at);
}

static bool speed_is_voided(const struct result *result)
{
    for (size_t i = 0; i < result->case_count; i++) {
        const struct case_result *next = &result->cases[i];
        if ((next->verdict == VERDICT_RACE || next->verdict == VERDICT_MEMORY_ERROR) &&
            shape_is_aligned(next->shape))
            return true;
    }
    return false;
}

static void tally_add(struct tally *sum, struct tally part)
{
    sum->earned += part.earned;
    sum->possible += part.possible;
}

void points_award(const struct assignment *assignment, const struct result *result,
                  const struct baseline *baseline, struct points *points)
{
    memset(points, 0, sizeof *points);
    points->speed_scored = baseline != NULL;
    points->speed_voided = speed_is_voided(result);
    for (size_t i = 0; i < CASES_MOST; i++)
        points->cases[i].baseline_share = NAN;
    double log_shares = 0;
    int timed_count = 0;
    for (size_t i = 0; i < assignment->case_count; i++) {
        const struct test_case *test_case = &assignment->cases[i];
        bool timed = test_case->group == GROUP_TIMED;
        if (!case_runs_on(test_case, result->device.type) || (timed && !baseline))
            continue;
        const struct case_result *measured = result_case(result, test_case->name);
        bool passed = measured && measured->verdict == VERDICT_PASSED;
        struct case_points award = {{passed ? test_case->points : 0, test_case->points}, NAN};
        if (timed) {
            if (passed)
                award.baseline_share =
                    measured->speed.gflops / baseline_gflops_at(baseline, test_case->shape);
            award.tally.earned *=
                points->speed_voided ? 0 : speed_curve_at(&assignment->speed, award.baseline_share);
            log_shares += log(award.baseline_share);
            timed_count++;
        }
        if (measured)
            points->cases[measured - result->cases] = award;
        tally_add(&points->groups[test_case->group], award.tally);
        tally_add(&points->total, award.tally);
    }
    points->baseline_share = timed_count > 0 ? exp(log_shares / timed_count) : NAN;
}

bool baseline_from_result(const struct result *result, struct baseline *baseline,
                          struct error *error)
{
    if (result->verdict != VERDICT_PASSED)
        return error_system(error, "the reference kernel got %s on %s: %s",
                            verdict_names[result->verdict], result->device.name, result->message);
    memset(baseline, 0, sizeof *baseline);
    text_copy(baseline->device, sizeof baseline->device, result->device.name);
    for (size_t i = 0; i < result->case_count; i++) {
        const struct case_result *timed = &result->cases[i];
        if (timed->group != GROUP_TIMED)
            continue;
        if (baseline->speed_count == COUNT_OF(baseline->speeds))
            return error_input(error, "more than %zu timed cases", COUNT_OF(baseline->speeds));
        baseline->speeds[baseline->speed_count++] =
            (struct baseline_speed){timed->shape, timed->speed.gflops};
    }
    return true;
}
