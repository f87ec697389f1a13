#include "harness/model/points.h"

#include "harness/model/voiding.h"

#include <math.h>
#include <string.h>

struct thresholds speed_thresholds(const struct speed_curve *curve, double baseline_gflops)
{
    return (struct thresholds){
        isnan(curve->zero_at_gflops) ? curve->zero_at * baseline_gflops : curve->zero_at_gflops,
        isnan(curve->full_at_gflops) ? curve->full_at * baseline_gflops : curve->full_at_gflops};
}

double speed_curve_at(const struct speed_curve *curve, double gflops, double baseline_gflops)
{
    struct thresholds at = speed_thresholds(curve, baseline_gflops);
    if (gflops >= at.full)
        return 1;
    if (!(gflops > at.zero))
        return 0;
    if (curve->curve == CURVE_LINEAR)
        return (gflops - at.zero) / (at.full - at.zero);
    return log(gflops / at.zero) / log(at.full / at.zero);
}

bool speed_needs_baseline(const struct speed_curve *curve)
{
    return isnan(curve->zero_at_gflops) || isnan(curve->full_at_gflops);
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
    points->speed_scored = baseline || (!speed_needs_baseline(&assignment->speed) &&
                                        result->device.type == assignment_device_type(assignment));
    points->speed_scored &= !result_is_emulated(result);
    for (size_t i = 0; i < CASES_MOST; i++)
        points->cases[i].baseline_share = NAN;
    double log_shares = 0;
    int timed_count = 0;
    for (size_t i = 0; i < assignment->case_count; i++) {
        const struct test_case *test_case = &assignment->cases[i];
        bool timed = test_case->group == GROUP_TIMED;
        if (!case_runs_on(test_case, result->device.type) || (timed && !points->speed_scored))
            continue;
        const struct case_result *measured = result_case(result, test_case->name);
        bool passed = measured && measured->verdict == VERDICT_PASSED;
        struct case_points award = {{passed ? test_case->points : 0, test_case->points}, NAN};
        if (timed) {
            double gflops = passed ? measured->speed.gflops : NAN;
            bool earns = passed && !speed_is_voided(assignment, result, measured);
            double reference = baseline ? baseline_gflops_at(baseline, test_case->shape) : NAN;
            award.baseline_share = gflops / reference;
            award.tally.earned *= earns ? speed_curve_at(&assignment->speed, gflops, reference) : 0;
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

double assignment_part_points(const struct assignment *assignment)
{
    double points = 0;
    for (size_t i = 0; i < assignment->part_count; i++)
        points += assignment->parts[i].points;
    return points;
}

bool speed_is_beside_the_point(const struct assignment *assignment, const struct device *device,
                               const struct baseline *baseline)
{
    return device->type == DEVICE_CPU && !baseline &&
           assignment_device_type(assignment) == DEVICE_GPU;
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
