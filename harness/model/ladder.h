/* The ladder's list of rungs, and which of them a course can take on a device. */
#pragma once

#include "harness/model/assignment.h"

#define LADDER_FOLDER "reference/ladder"
#define LADDER_FILE LADDER_FOLDER "/ladder.json"

struct ladder {
    struct rung rungs[RUNGS_MOST]; /* in teaching order, with no speeds */
    size_t count;
};

/* Reads the contents of LADDER_FILE. */
bool ladder_from_json(const cJSON *json, struct ladder *ladder, struct error *error);

/* Where a rung would run. */
struct rung_setting {
    const struct assignment *assignment;
    const char *device; /* its name */
    bool times_cuda;    /* the device is a GPU, and nvcc can build for it */
};

/* What a rung needs and a setting lacks, as in "it needs a plan of 3 steps"; "" if nothing. */
struct rung_lack {
    char text[160];
};
struct rung_lack rung_lack_in(const struct rung *rung, const struct rung_setting *setting);

/* Changes an assignment's JSON into the one under which reference kernels are timed. A baseline is
 * a device's speed, so it does not depend on the languages or the plans that students may use. */
bool assignment_admit_references(cJSON *json, struct error *error);
