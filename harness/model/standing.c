#include "harness/model/standing.h"

#include <math.h>
#include <string.h>

/* A kernel has reached a rung if it matches it to within measurement and a little more. */
#define RUNG_TOLERANCE 0.95
/* The one rung whose idea a CPU has no means to follow. */
#define TENSOR_RUNG "10-tensor-cores"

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

/* Of several, the one on which the model was fitted. */
static const struct baseline *course_baseline(const struct assignment *assignment)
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

/* A rung that is no faster on this device than an earlier one is no step up, and is passed over. */
static void rungs_find(struct ladder_standing *standing, double gflops, enum device_type device)
{
    for (size_t i = 0; i < standing->ladder->rung_count && !standing->next; i++) {
        const struct rung *rung = &standing->ladder->rungs[i];
        if ((standing->reached && rung->gflops <= standing->reached->gflops) ||
            (device == DEVICE_CPU && strcmp(rung->name, TENSOR_RUNG) == 0))
            continue;
        *(gflops < RUNG_TOLERANCE * rung->gflops ? &standing->next : &standing->reached) = rung;
    }
}

struct ladder_standing standing_find(const struct assignment *assignment,
                                     const struct result *result, const struct baseline *baseline)
{
    struct ladder_standing standing = {0};
    const struct profile *profile = &result->profile;
    bool passed = result->verdict == VERDICT_PASSED;
    if (passed && baseline && baseline->rung_count > 0 && isfinite(result->speed.gflops)) {
        standing.ladder = baseline;
        rungs_find(&standing, result->speed.gflops, result->device.type);
    } else if (passed && profile_predicts(profile) &&
               (standing.ladder = course_baseline(assignment))) {
        rungs_find(&standing, profile->gflops, DEVICE_GPU);
    }
    if (profile->advice_count > 0) {
        standing.advice = &profile->advice[0];
        standing.next = NULL;
    }
    return standing;
}

struct short_text speedup_shown(double speedup)
{
    struct short_text shown;
    if (speedup < 1.475)
        text_format(shown.text, sizeof shown.text, "about %.0f%% faster",
                    5 * round(20 * (speedup - 1)));
    else
        text_format(shown.text, sizeof shown.text, "about %g times as fast",
                    speedup < 3 ? round(10 * speedup) / 10 : round(speedup));
    return shown;
}

void next_idea_spell(const struct ladder_standing *standing, char text[NEXT_IDEA_SIZE])
{
    const struct profile_advice *advice = standing->advice;
    text[0] = '\0';
    if (advice)
        text_format(text, NEXT_IDEA_SIZE, "%s%s %s That should be %s.",
                    place_shown(advice->file, advice->line).text, advice->summary, advice->remedy,
                    speedup_shown(advice->speedup).text);
    else if (standing->next)
        text_format(text, NEXT_IDEA_SIZE, "%s, %s GFLOP/s. %s", standing->next->title,
                    text_of_gflops(standing->next->gflops).text, standing->next->idea);
    text_make_safe_line(text);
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
