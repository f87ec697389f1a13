/* Sets predictions beside speeds that were measured on a GPU, and fits its model to them. */
#pragma once

#include "harness/model/result.h"

struct fit_sample {
    struct workload workload;
    double seconds;
};

/* Moves the model's costs to where they explain the samples best. A cost that the samples say
 * little about stays near its start, so a few kernels are enough. Returns the median error, as a
 * factor. */
double gpu_model_fit(struct gpu_model *model, const struct fit_sample *samples, size_t count);

/* Appends a sample for each shape of the result that was both timed and profiled, while there are
 * fewer than `most`. The kernel's plan must be one launch. */
void fit_samples_add(const struct result *result, struct fit_sample *samples, size_t *count,
                     size_t most);

/* If the result timed every shape that was profiled, puts those speeds in the predictions' place.
 */
void profile_take_measured(struct profile *profile, const struct result *result);
