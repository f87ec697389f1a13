#include "harness/profile/fit.h"

#include "harness/profile/predict.h"

#include <math.h>

/* Errors are logarithms. Past this one they count in proportion and not by their squares, so that a
 * kernel which the compiler treats oddly does not bend the model. */
#define ORDINARY_ERROR 0.08
/* Moving a cost by a factor of e is as bad as this much error in one sample. */
#define STIFFNESS 0.3

#define COST(member) offsetof(struct gpu_model, member)
static const size_t costs[] = {
    COST(issue_cycles),    COST(local_pass_cycles), COST(global_pass_cycles), COST(l2_read_cycles),
    COST(l2_write_cycles), COST(spill_cycles),      COST(near_wait_cycles),   COST(far_wait_cycles),
    COST(barrier_cycles),  COST(trip_cycles),       COST(instruction_cycles), COST(pipe_overlap),
    COST(wait_overlap),
};

static double *cost_in(struct gpu_model *model, size_t cost)
{
    return (double *)(void *)((char *)model + costs[cost]);
}

struct fitting {
    struct gpu_model start;
    const struct fit_sample *samples;
    size_t count;
};

static double error_of(const struct gpu_model *model, const struct fit_sample *sample)
{
    return fabs(log(workload_predict(&sample->workload, model).seconds / sample->seconds));
}

static double misfit(struct fitting *fitting, struct gpu_model *model)
{
    if (fmin(model->pipe_overlap, model->wait_overlap) < 1 ||
        fmax(model->pipe_overlap, model->wait_overlap) > 12)
        return INFINITY;
    double sum = 0;
    for (size_t i = 0; i < fitting->count; i++)
        sum += hypot(error_of(model, &fitting->samples[i]), ORDINARY_ERROR);
    for (size_t i = 0; i < COUNT_OF(costs); i++)
        sum += STIFFNESS * pow(log(*cost_in(model, i) / *cost_in(&fitting->start, i)), 2);
    return sum;
}

/* A GPU that is slower all round is first met by its clock, which scales every cost at once. */
static void clock_fit(struct fitting *fitting, struct gpu_model *model)
{
    double sum = 0;
    for (size_t i = 0; i < fitting->count; i++)
        sum += log(workload_predict(&fitting->samples[i].workload, model).seconds /
                   fitting->samples[i].seconds);
    if (!model->fitted && fitting->count > 0)
        model->megahertz =
            fmin(fmax(model->megahertz * exp(sum / (double)fitting->count), 10), 1e5);
}

static double median_error(const struct fitting *fitting, const struct gpu_model *model)
{
    double median = INFINITY;
    for (size_t i = 0; i < fitting->count; i++) {
        double error = error_of(model, &fitting->samples[i]);
        size_t within = 0;
        for (size_t j = 0; j < fitting->count; j++)
            within += error_of(model, &fitting->samples[j]) <= error;
        if (2 * within >= fitting->count)
            median = fmin(median, error);
    }
    return exp(median);
}

double gpu_model_fit(struct gpu_model *model, const struct fit_sample *samples, size_t count)
{
    struct fitting fitting = {*model, samples, count};
    clock_fit(&fitting, model);
    double best = misfit(&fitting, model);
    for (int halvings = 0; halvings < 7;) {
        double step = exp(ldexp(0.3, -halvings)), before = best;
        for (size_t i = 0; i < 2 * COUNT_OF(costs); i++) {
            struct gpu_model tried = *model;
            *cost_in(&tried, i / 2) *= i % 2 ? step : 1 / step;
            double found = misfit(&fitting, &tried);
            if (found < best) {
                best = found;
                *model = tried;
            }
        }
        halvings += !(best < before - 1e-4);
    }
    model->fitted = true;
    return median_error(&fitting, model);
}

void fit_samples_add(const struct result *result, struct fit_sample *samples, size_t *count,
                     size_t most)
{
    for (size_t i = 0; i < result->profile.shape_count; i++) {
        const struct profile_shape *profiled = &result->profile.shapes[i];
        double gflops = result_gflops_at(result, profiled->shape);
        if (*count < most && gflops > 0 && profiled->workload.groups >= 1)
            samples[(*count)++] = (struct fit_sample){
                profiled->workload, 2e-9 * shape_volume(profiled->shape) / gflops};
    }
}

void profile_take_measured(struct profile *profile, const struct result *result)
{
    struct profile measured = *profile;
    measured.gflops = 1;
    for (size_t i = 0; i < measured.shape_count; i++) {
        measured.shapes[i].gflops = result_gflops_at(result, measured.shapes[i].shape);
        measured.gflops *= pow(measured.shapes[i].gflops, 1 / (double)measured.shape_count);
    }
    measured.gflops_low = measured.gflops_high = measured.gflops;
    measured.measured = true;
    text_copy(measured.gpu, sizeof measured.gpu, result->device.name);
    if (profile_predicts(&measured))
        *profile = measured;
}
