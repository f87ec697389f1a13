#include "harness/supervisor/timing.h"

#include "harness/supervisor/stopwatch.h"

#include <math.h>

#define FAR_PAST_THE_LIMIT 3
#define PROBE_TELLING_SECONDS 0.05 /* a shorter one may be all scheduling */
#define TOO_SMALL_TO_PROBE (1 << 27)

/* The least that a repeat on a GPU is charged, for its transfers and checks. */
#define GPU_TURN_SECONDS 0.06

/* A rough timing ends at either of these. */
#define ROUGH_REPEATS 5
#define ROUGH_SECONDS 0.3

/* Shorter, but alike modulo the alignment, so that a kernel takes the same path. */
static int side_shortened(int side, int divisor)
{
    int tiles = side / SHAPE_ALIGNMENT;
    return side - (tiles - MIN_OF(tiles, MAX_OF(1, tiles / divisor))) * SHAPE_ALIGNMENT;
}

bool timing_predict(struct runner *runner, const struct launch *launch, double best_rate,
                    struct outcome *outcome)
{
    struct shape whole = launch->shape;
    double limit = runner->assignment->limits.launch_seconds;
    double expected = best_rate > 0 ? shape_volume(whole) / best_rate : INFINITY;
    for (int divisor = 4; divisor >= 1 && shape_volume(whole) > TOO_SMALL_TO_PROBE; divisor /= 4) {
        if (expected <= limit)
            break;
        struct launch probe = *launch;
        probe.shape =
            (struct shape){side_shortened(whole.m, divisor), side_shortened(whole.n, divisor),
                           side_shortened(whole.k, whole.k)};
        /* The better of two, as the first also pays for first use. A failure is left to the case.
         */
        double seconds = INFINITY;
        for (int i = 0; i < 2; i++) {
            probe.timed = i > 0;
            if (!runner_launch(runner, &probe, outcome))
                return outcome->verdict != VERDICT_TIMEOUT;
            seconds = fmin(seconds, outcome->seconds);
        }
        expected = seconds * shape_volume(whole) / shape_volume(probe.shape);
        /* A larger C may be absorbed by idle cores; only a longer K is sure to cost its share. */
        double at_least = seconds * whole.k / probe.shape.k;
        if (seconds > PROBE_TELLING_SECONDS && at_least > FAR_PAST_THE_LIMIT * limit)
            return outcome_fail(
                outcome, VERDICT_TIMEOUT, FINDING_TIMEOUT,
                "%s (M×N×K) was not launched: %s took %.2g s, so it would take about "
                "%.0f s, and the limit is %g s.",
                shape_shown(whole).text, shape_shown(probe.shape).text, seconds, expected, limit);
    }
    return true;
}

/* `warm_up_seconds` is NAN if no warm-up may count. */
static bool repeats_run(struct runner *runner, const struct launch *launch, double warm_up_seconds,
                        struct stopwatch *stopwatch, struct case_result *timed,
                        struct outcome *outcome)
{
    struct time_account *account = &runner->access->account;
    double spent = 0;
    stopwatch->count = 0;
    while (!stopwatch_is_done(stopwatch, spent, &runner->assignment->limits)) {
        double before = account->spent.timing;
        if (!runner_launch(runner, launch, outcome))
            return false;
        stopwatch_add(stopwatch, outcome->seconds);
        timed->error_ratio =
            fmax(timed->error_ratio, outcome->worst.units / runner->assignment->tolerance);
        /* The budget is of time for which the device is ours alone. */
        account_enter(account, &account->spent.timing);
        spent += access_is_cpu(runner->access) ? account->spent.timing - before
                                               : fmax(outcome->seconds, GPU_TURN_SECONDS);
        if (!access_is_cpu(runner->access) &&
            stopwatch_take_warm_up(stopwatch, warm_up_seconds, &runner->assignment->limits))
            spent *= 2;
    }
    return true;
}

bool timing_measure(struct runner *runner, struct launch launch, double first_seconds,
                    struct case_result *timed, struct outcome *outcome)
{
    struct device_access *access = runner->access;
    enum device_type type = access->address.device.type;
    struct stopwatch first, second;
    const struct stopwatch *kept = &first;
    struct error error;
    launch.timed = true;
    if (!access_hold(access, DEVICE_CPU, HOLD_EXCLUSIVE, &error))
        return outcome_blame_machine(outcome, &error);
    double *phase = account_enter(&access->account, &access->account.spent.timing);
    bool ok = repeats_run(runner, &launch, first_seconds, &first, timed, outcome);
    if (ok && stopwatch_is_disturbed(&first, type)) {
        ok = repeats_run(runner, &launch, NAN, &second, timed, outcome);
        if (ok && stopwatch_precision(&second) < stopwatch_precision(&first))
            kept = &second;
    }
    account_enter(&access->account, phase);
    if (ok) {
        timed->speed = stopwatch_speed(kept, launch.shape, type);
        timed->repeats = kept->count;
        timed->disturbed = stopwatch_is_disturbed(kept, type);
    }
    return access_hold(access, DEVICE_CPU, HOLD_SHARED, &error)
               ? ok
               : outcome_blame_machine(outcome, &error);
}

bool timing_estimate(struct runner *runner, struct launch launch, double first_seconds,
                     struct case_result *timed, struct outcome *outcome)
{
    struct stopwatch stopwatch = {.count = 0};
    double spent = first_seconds + outcome->seconds;
    stopwatch_add(&stopwatch, first_seconds);
    stopwatch_add(&stopwatch, outcome->seconds);
    for (; stopwatch.count < ROUGH_REPEATS && spent < ROUGH_SECONDS; spent += outcome->seconds) {
        if (!runner_launch(runner, &launch, outcome))
            return false;
        stopwatch_add(&stopwatch, outcome->seconds);
    }
    timed->speed = stopwatch_speed(&stopwatch, launch.shape, DEVICE_CPU);
    timed->repeats = stopwatch.count;
    return true;
}
