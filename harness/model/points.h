/* The points that a result earns under an assignment, before any late rule or override. */
#pragma once

#include "harness/model/result.h"

struct tally {
    double earned, possible;
};

struct case_points {
    struct tally tally;
    double baseline_share; /* its speed ÷ the baseline's, or NAN */
};

struct points {
    struct tally total;
    struct tally groups[GROUP_COUNT];
    struct case_points cases[CASES_MOST]; /* in the order of the result's cases */
    bool speed_scored;                    /* if not, timed cases are left out of the tallies */
    double baseline_share;                /* overall, or NAN */
};

/* `baseline` may be NULL. The result must not be partial or a system error. Cases of the
 * assignment that the result lacks earn nothing. */
void points_award(const struct assignment *assignment, const struct result *result,
                  const struct baseline *baseline, struct points *points);

/* The speeds, in GFLOP/s, at which a timed case earns nothing and everything. */
struct thresholds {
    double zero, full;
};
struct thresholds speed_thresholds(const struct speed_curve *curve, double baseline_gflops);

/* The part of a timed case's points, from 0 to 1, that this speed earns. */
double speed_curve_at(const struct speed_curve *curve, double gflops, double baseline_gflops);

/* False if both thresholds are in GFLOP/s. Speed is then scored with no baseline, on any device of
 * the course's type. */
bool speed_needs_baseline(const struct speed_curve *curve);

/* What the parts that staff mark are worth in all. */
double assignment_part_points(const struct assignment *assignment);

/* The course grades on a GPU, and this is a CPU whose speed is not scored. `baseline` may be NULL.
 */
bool speed_is_beside_the_point(const struct assignment *assignment, const struct device *device,
                               const struct baseline *baseline);

/* Makes a baseline, with no rungs, of a reference kernel's result; fails unless that passed. */
bool baseline_from_result(const struct result *result, struct baseline *baseline,
                          struct error *error);
