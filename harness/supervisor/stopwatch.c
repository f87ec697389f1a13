#include "harness/supervisor/stopwatch.h"

#include <math.h>

#define REPEATS_FEWEST 3

/* The fewest whose range holds the median nearly 19 times in 20. */
#define REPEATS_FOR_PRECISION 5

/* Below this, a time is mostly the cost of launching, which is never steady. */
#define STEADY_SECONDS 200e-6

static const struct {
    /* How far one run's median lies from another's, which repeats within a run cannot show. */
    double between_runs;
    double disturbed_above;
} noise[] = {
    [DEVICE_CPU] = {0.20, 0.15},
    [DEVICE_GPU] = {0.005, 0.015},
};

void stopwatch_add(struct stopwatch *stopwatch, double seconds)
{
    int at = stopwatch->count++;
    for (; at > 0 && stopwatch->seconds[at - 1] > seconds; at--)
        stopwatch->seconds[at] = stopwatch->seconds[at - 1];
    stopwatch->seconds[at] = seconds;
}

bool stopwatch_take_warm_up(struct stopwatch *stopwatch, double seconds,
                            const struct limits *limits)
{
    bool agrees = stopwatch->count == 1 &&
                  fabs(seconds / stopwatch->seconds[0] - 1) <= limits->timing_precision;
    if (agrees)
        stopwatch_add(stopwatch, seconds);
    return agrees;
}

static double median_of(const struct stopwatch *stopwatch)
{
    return (stopwatch->seconds[(stopwatch->count - 1) / 2] +
            stopwatch->seconds[stopwatch->count / 2]) /
           2;
}

/* How many times to drop from each end for a 95% interval of the median. The number below the true
 * median is binomial whatever their distribution, so this assumes none. */
static int outliers_of(int count)
{
    double term = pow(0.5, count);
    double tail = term;
    int dropped = 0;
    for (;;) {
        term *= (double)(count - dropped) / (dropped + 1);
        tail += term;
        if (tail > 0.025)
            return dropped;
        dropped++;
    }
}

struct interval {
    double shortest, longest;
};

static struct interval interval_of(const struct stopwatch *stopwatch, int dropped)
{
    return (struct interval){stopwatch->seconds[dropped],
                             stopwatch->seconds[stopwatch->count - 1 - dropped]};
}

double stopwatch_precision(const struct stopwatch *stopwatch)
{
    struct interval interval = interval_of(stopwatch, outliers_of(stopwatch->count));
    return (interval.longest - interval.shortest) / 2 / median_of(stopwatch);
}

bool stopwatch_is_done(const struct stopwatch *stopwatch, double spent, const struct limits *limits)
{
    if (stopwatch->count < REPEATS_FEWEST)
        return false;
    return stopwatch->count == REPEATS_MOST || spent >= limits->timing_seconds ||
           (stopwatch->count >= REPEATS_FOR_PRECISION &&
            stopwatch_precision(stopwatch) <= limits->timing_precision);
}

bool stopwatch_is_disturbed(const struct stopwatch *stopwatch, enum device_type type)
{
    return median_of(stopwatch) > STEADY_SECONDS &&
           stopwatch_precision(stopwatch) > noise[type].disturbed_above;
}

/* Where the median of another run may fall. What slows a CPU lasts for seconds, so its repeats are
 * not independent: a later median may be anywhere in their middle 80%, and somewhat beyond. */
static struct interval reach_of(const struct stopwatch *stopwatch, enum device_type type)
{
    double median = median_of(stopwatch), margin = 1 + noise[type].between_runs;
    if (type == DEVICE_CPU) {
        struct interval middle = interval_of(stopwatch, stopwatch->count / 10);
        return (struct interval){middle.shortest / margin, middle.longest * margin};
    }
    struct interval sure = interval_of(stopwatch, outliers_of(stopwatch->count));
    return (struct interval){fmin(sure.shortest, median / margin),
                             fmax(sure.longest, median * margin)};
}

struct speed stopwatch_speed(const struct stopwatch *stopwatch, struct shape shape,
                             enum device_type type)
{
    double work = 2 * shape_volume(shape) * 1e-9;
    struct interval reach = reach_of(stopwatch, type);
    return (struct speed){work / median_of(stopwatch), work / reach.longest, work / reach.shortest};
}
