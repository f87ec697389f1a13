/* From the analyses of a plan's steps, at each shape, to a prediction and advice. */
#pragma once

#include "harness/profile/analysis.h"
#include "harness/profile/predict.h"

struct analysed_step {
    char name[160]; /* such as "step 2 (dots)" */
    bool is_launch;
    char kernel[128];
    double moved_bytes; /* if it is no launch */
    struct analysis analysis;
};

struct analysed_plan {
    struct shape shape;
    struct analysed_step *steps;
    size_t step_count;
};

/* The plan at each shape that was profiled. It starts zeroed. */
struct analysed_plans {
    struct analysed_plan plans[PROFILE_SHAPES_MOST];
    size_t count;
};
void analysed_plans_free(struct analysed_plans *plans);

/* Fails, with the reason, if the launches' products do not add up to the shape's. If the recorder
 * counts no arithmetic, the busiest launch is taken to make them all. */
bool analysed_plan_settle(struct analysed_plan *plan, bool arithmetic_is_counted,
                          struct error *error);

double step_seconds(const struct analysed_step *step, const struct gpu_model *gpu);
double plan_seconds(const struct analysed_plan *plan, const struct gpu_model *gpu);

/* A settled plan has one. */
const struct analysed_step *longest_launch(const struct analysed_plan *plan,
                                           const struct gpu_model *gpu);

/* Fills an initialised profile from one or more settled plans. Each advice's line is left as a line
 * of the text that was built. */
void profile_assess(const struct analysed_plans *plans, const struct gpu_model *gpu,
                    struct profile *profile);
