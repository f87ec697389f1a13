/* Fixes a device's baseline for the term: times the reference kernel and the ladder's rungs. */
#pragma once

#include "grader/measure/machine.h"
#include "harness/model/assignment.h"

/* A rung that cannot run on this device is left out, with a notice. */
bool calibrate_measure(const char *assignment_path, const struct grading_machine *machine,
                       struct baseline *baseline, struct error *error);

/* Puts it into the assignment's file, whose other keys keep their values and their order. */
bool calibrate_save(const char *assignment_path, const struct baseline *baseline,
                    struct error *error);
