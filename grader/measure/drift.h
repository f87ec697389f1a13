/* Decides whether a machine's speed has moved, from two measurements of the reference kernel. */
#pragma once

#include "harness/model/result.h"

enum drift {
    DRIFT_NONE,
    DRIFT_SLOWER,
    DRIFT_FASTER
};
extern const char *const drift_names[];

/* It has moved if the GFLOP/s differ by more than is usual for the type of device. */
enum drift drift_between(double before, double now, enum device_type type);

/* Whether the machine's speed could have changed what this result earns: it has a time that
 * counts, or ran out of time. */
bool drift_could_change(const struct assignment *assignment, const struct result *result);
