#include "harness/model/course_gpu.h"

#include <math.h>
#include <string.h>

static const struct gpu_model *own_model(const struct assignment *assignment)
{
    const struct course_gpu *gpu = &assignment->course_gpu;
    return gpu->model.units > 0 ? &gpu->model : gpu_model_named(gpu->name);
}

bool course_gpu_is_modelled(const struct assignment *assignment)
{
    return own_model(assignment) != NULL;
}

const struct gpu_model *course_gpu_model(const struct assignment *assignment)
{
    return course_gpu_is_modelled(assignment) ? own_model(assignment) : gpu_model_default();
}

bool course_gpu_is(const struct assignment *assignment, const char *device)
{
    const char *name = assignment->course_gpu.name;
    const struct gpu_model *row = gpu_model_named(name);
    return name[0] &&
           (text_contains_folded(device, name) || (row && row == gpu_model_named(device)));
}

const struct baseline *course_baseline(const struct assignment *assignment)
{
    const struct baseline *found = NULL;
    for (size_t i = 0; course_gpu_is_modelled(assignment) && i < assignment->baseline_count; i++) {
        const struct baseline *next = &assignment->baselines[i];
        if (strcmp(next->device, assignment->course_gpu.model.name) == 0)
            return next;
        if (!found && course_gpu_is(assignment, next->device))
            found = next;
    }
    return found;
}

/* A shape that was not profiled is taken to run at the mean, unless the kernel is wrong there. */
static double gflops_predicted_at(const struct profile *profile, struct shape shape)
{
    for (size_t i = 0; i < profile->shape_count; i++)
        if (shape_equal(profile->shapes[i].shape, shape))
            return profile->shapes[i].gflops;
    return profile->aligned_only && !shape_is_aligned(shape) ? 0 : profile->gflops;
}

struct tally predicted_points(const struct assignment *assignment, const struct profile *profile,
                              double factor)
{
    const struct baseline *baseline = course_baseline(assignment);
    struct tally tally = {0, 0};
    for (size_t i = 0; course_gpu_is_modelled(assignment) && i < assignment->case_count; i++) {
        const struct test_case *timed = &assignment->cases[i];
        if (timed->group != GROUP_TIMED || !case_runs_on(timed, DEVICE_GPU))
            continue;
        double reference = baseline ? baseline_gflops_at(baseline, timed->shape) : NAN;
        if (isnan(reference) && speed_needs_baseline(&assignment->speed))
            return (struct tally){0, 0};
        double gflops = factor * gflops_predicted_at(profile, timed->shape);
        tally.earned += timed->points * speed_curve_at(&assignment->speed, gflops, reference);
        tally.possible += timed->points;
    }
    return tally;
}
