/* From repeated times to one speed, and to how far it can be trusted. */
#pragma once

#include "harness/model/result.h"

#define REPEATS_MOST 200

struct stopwatch {
    double seconds[REPEATS_MOST]; /* rising */
    int count;
};

void stopwatch_add(struct stopwatch *stopwatch, double seconds);

/* Counts a warm-up as a repeat if there is just one repeat so far, and the two agree. */
bool stopwatch_take_warm_up(struct stopwatch *stopwatch, double seconds,
                            const struct limits *limits);

/* Half the width of the median's confidence interval, as a fraction of the median. */
double stopwatch_precision(const struct stopwatch *stopwatch);

/* Whether the median is known well enough, or the budget has gone. */
bool stopwatch_is_done(const struct stopwatch *stopwatch, double spent,
                       const struct limits *limits);

/* Whether the repeats lie too far apart for a quiet device of this type. */
bool stopwatch_is_disturbed(const struct stopwatch *stopwatch, enum device_type type);

struct speed stopwatch_speed(const struct stopwatch *stopwatch, struct shape shape,
                             enum device_type type);
