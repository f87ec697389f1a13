/* The time that a GPU takes over a workload.
 *
 * A unit has three pipes: instructions, passes through the banks, and bytes from the second cache.
 * A warp keeps them busy for a norm of the three, which is a little more than the largest. It also
 * stands idle, for loads and at barriers, and then only the other warps in the unit can use the
 * pipes. Warps that meet at barriers stand idle together, so only other groups can stand in. */
#pragma once

#include "harness/model/profile.h"

#define REGISTERS_MOST 255 /* for a work-item */
#define REGISTERS_IN_UNIT 65536
/* The compiler saves registers by starting only about this many operands' loads ahead. */
#define OPERANDS_AHEAD 9

struct prediction {
    double seconds;
    enum profile_limit limit;
    double resident_groups; /* in a unit at once */
    enum residency_limit {
        RESIDENCY_FULL, /* the unit holds as many warps as it can */
        RESIDENCY_GROUPS,
        RESIDENCY_LOCAL_MEMORY,
        RESIDENCY_REGISTERS,
        RESIDENCY_GRID,
    } residency_limit;
    double occupancy; /* the share of a unit's warps that are in use */
};

struct prediction workload_predict(const struct workload *workload, const struct gpu_model *gpu);

/* For a step that only moves this many bytes through the GPU's memory. */
double transfer_seconds(double bytes, const struct gpu_model *gpu);

double workload_warps_in_group(const struct workload *workload);

/* Shares the same work among `parts` times as many work-groups. */
void workload_divide(struct workload *workload, double parts);
