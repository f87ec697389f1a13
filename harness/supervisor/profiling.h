/* Profiles a submission: plans each of the GPU's timed shapes in the simulator, has its recorder
 * follow each launch there, and analyses what it wrote. It uses a worker of its own and never the
 * real device, and nothing that goes wrong here changes a verdict. */
#pragma once

#include "harness/profile/assess.h"
#include "harness/supervisor/runner.h"

#define PROFILE_SECONDS 9.0 /* which leaves one of the promised ten for starting and ending */

struct profiling {
    const struct assignment *assignment;
    struct shape shapes[PROFILE_SHAPES_MOST];
    size_t shape_count;

    struct analysed_plans plans; /* of the shapes that could be followed */
    /* For each shape: why not, if it could not. ERROR_SUBMISSION means that the kernel is at fault
     * there. */
    struct error failures[PROFILE_SHAPES_MOST];
    struct unit unit; /* whose lines the analyses give */
};

/* The shapes are the assignment's timed ones for a GPU, but never a hidden one. */
void profiling_init(struct profiling *profiling, const struct assignment *assignment);
void profiling_free(struct profiling *profiling);

/* The slow part, which ends by `deadline` on clock_seconds. From `device` it takes the source, the
 * confinement and the inferred rule, if there is one. */
void profiling_record(struct profiling *profiling, const struct runner *device, double deadline);

/* How far the visible cases show the kernel to be right. If `presumed`, it need not have passed
 * any. */
enum rightness {
    RIGHT_NOWHERE,
    RIGHT_IF_ALIGNED,
    RIGHT_EVERYWHERE,
};
enum rightness rightness_of(const struct assignment *assignment, const struct result *result,
                            bool presumed);

/* Fills the profile, from the shapes at which the kernel is right. */
void profiling_conclude(struct profiling *profiling, enum rightness rightness,
                        struct profile *profile);

/* Why this machine cannot profile OpenCL, and what to install; NULL if it can. */
const char *profiling_lack(void);
