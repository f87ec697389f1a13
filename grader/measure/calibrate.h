/* Fixes a device's baseline for the term: times the reference kernel and the ladder's rungs.
 * On the course's GPU it also fits the profile's model to the rungs. */
#pragma once

#include "grader/measure/machine.h"
#include "harness/model/assignment.h"

struct calibration {
    struct baseline baseline;
    struct gpu_model
        model; /* fitted to the rungs if this is the course's GPU, and otherwise zeros */
};

/* A rung that this device or this assignment cannot run is left out, with a notice. */
bool calibrate_measure(const char *assignment_path, const struct grading_machine *machine,
                       struct calibration *calibration, struct error *error);

/* Puts it into the assignment's file, whose other keys keep their values and their order. */
bool calibrate_save(const char *assignment_path, const struct calibration *calibration,
                    struct error *error);
