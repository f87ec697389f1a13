/* What an assignment tells of the GPU that the course grades on, for use where that GPU is not. */
#pragma once

#include "harness/model/points.h"

/* The course's GPU as the assignment or a data sheet gives it, or else the default model. */
const struct gpu_model *course_gpu_model(const struct assignment *assignment);

/* Whether the course's GPU is the one that course_gpu_model describes. */
bool course_gpu_is_modelled(const struct assignment *assignment);

/* Whether a driver's name for a device is that of the course's GPU. */
bool course_gpu_is(const struct assignment *assignment, const char *device);

/* The baseline of a modelled GPU, or NULL. Of several, the one on which the model was fitted. */
const struct baseline *course_baseline(const struct assignment *assignment);

/* What the timed cases would earn on the course's GPU at `factor` times the predicted speeds.
 * Nothing is possible if the assignment cannot score that GPU. */
struct tally predicted_points(const struct assignment *assignment, const struct profile *profile,
                              double factor);
