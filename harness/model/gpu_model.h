/* A GPU as a row of numbers, and a launch as the work that it gives one. harness/profile/predict.h
 * turns the two into a time. A unit is one of the GPU's multiprocessors. */
#pragma once

#include "harness/base/fields.h"

struct gpu_model {
    char name[128];
    bool fitted;   /* to speeds measured on this GPU, and not only taken from its data sheet */
    double spread; /* four predictions in five are within this factor */

    /* From the data sheet. The last four are for each unit. */
    double units, megahertz, memory_gb_per_second, l2_mib;
    double fp32_lanes, warps, groups, local_kib;

    /* Fitted. These are in cycles: of a unit that is kept busy, */
    double issue_cycles;       /* for a warp's instruction */
    double local_pass_cycles;  /* for a pass through the banks of local memory */
    double global_pass_cycles; /* the same, of the first cache */
    double l2_read_cycles;     /* for 128 bytes from the second cache */
    double l2_write_cycles;    /* for 128 bytes to it */
    double spill_cycles;       /* for an access to a spilled value */
    /* and of a warp that has nothing else to do, */
    double near_wait_cycles; /* for loads that the second cache holds */
    double far_wait_cycles;  /* for loads of a matrix that does not fit there */
    double barrier_cycles, trip_cycles, instruction_cycles;
    /* The powers of two norms: the larger, the better that costs hide behind each other. */
    double pipe_overlap, wait_overlap;
};
extern const struct field gpu_model_fields[];

/* The built-in row whose name is part of `name`, or NULL. */
const struct gpu_model *gpu_model_named(const char *name);

/* The row that stands in for a GPU that has none. */
const struct gpu_model *gpu_model_default(void);

/* One launch. Nothing here depends on which GPU runs it. */
struct workload {
    double groups, group_size, local_bytes, registers;
    double reread_bytes; /* of the matrix that later groups read again */

    /* For an average warp, from its start to its end. */
    double fmas;
    double other_instructions; /* that neither multiply nor touch memory */
    double local_requests, local_passes;
    double global_requests, global_passes;
    double l2_read_bytes, l2_written_bytes;
    double spills; /* accesses to values that are not in registers */
    double waits;  /* for a batch of global loads, with nothing to do meanwhile */
    double barriers, trips;
};
extern const struct field workload_fields[];
