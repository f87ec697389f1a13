#include "grader/measure/calibrate.h"

#include "grader/base/builtin.h"
#include "grader/course/course.h"
#include "grader/measure/drift.h"
#include "grader/measure/reference.h"
#include "harness/model/ladder.h"
#include "harness/model/standing.h"
#include "harness/profile/fit.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define AGREEING 3
#define TIMINGS_MOST 9

/* How much wider the range is taken to be on a GPU other than the study's. */
#define UNSTUDIED_MARGIN 1.1

struct rung_samples {
    struct fit_sample samples[RUNGS_MOST * PROFILE_SHAPES_MOST];
    size_t count;
    char why_not[sizeof((struct profile *)0)->reason]; /* of the first rung with no profile */
};

static bool ladder_load(struct ladder *ladder, struct error *error)
{
    const struct builtin_file *file = builtin_find(LADDER_FILE);
    cJSON *json = json_parse(file->data, file->size, error);
    bool ok = json && ladder_from_json(json, ladder, error);
    cJSON_Delete(json);
    return ok;
}

static bool baseline_time(struct pool *pool, const GPtrArray *files, struct baseline *baseline,
                          double *overall, struct error *error)
{
    struct result result;
    bool ok = reference_time(pool, files, 1, &result, error) &&
              baseline_from_result(&result, baseline, error);
    *overall = result.speed.gflops;
    if (ok)
        fprintf(stderr, "%-20s %8s GFLOP/s\n", "baseline", text_of_gflops(*overall).text);
    result_free(&result);
    return ok;
}

static bool timings_agree(const double overall[AGREEING], enum device_type type)
{
    for (size_t i = 0; i < AGREEING; i++)
        if (drift_between(overall[i], overall[(i + 1) % AGREEING], type) != DRIFT_NONE)
            return false;
    return true;
}

/* Every score of the term rests on this figure, so it is the median of three timings in a row that
 * agree. */
static bool baseline_measure(struct pool *pool, const GPtrArray *files, struct baseline *baseline,
                             struct error *error)
{
    struct baseline latest[AGREEING];
    double overall[AGREEING];
    for (int count = 0;
         count < AGREEING || !timings_agree(overall, pool->machine->devices.devices[0].type);
         count++) {
        if (count == TIMINGS_MOST)
            return error_system(error, "those speeds disagree, so nothing was saved; calibrate "
                                       "again when the machine is quiet");
        if (!baseline_time(pool, files, &latest[count % AGREEING], &overall[count % AGREEING],
                           error))
            return false;
    }
    *baseline = latest[0];
    for (size_t i = 0; i < baseline->speed_count; i++) {
        double a = latest[1].speeds[i].gflops;
        double b = latest[2].speeds[i].gflops;
        baseline->speeds[i].gflops = fmax(fmin(a, b), fmin(fmax(a, b), baseline->speeds[i].gflops));
    }
    return true;
}

/* A device may be too slow for a low rung, or too small for a high one's work-group. Any other
 * failure of our own kernels shows that the machine is not fit to set a baseline. */
static bool rung_verdict_check(const struct rung *rung, const struct result *result,
                               struct error *error)
{
    return result->verdict == VERDICT_PASSED || result->verdict == VERDICT_TIMEOUT ||
           result->verdict == VERDICT_LAUNCH_ERROR ||
           error_system(error, "the rung %s failed (%s): %s", rung->name,
                        verdict_names[result->verdict], result->message);
}

static bool rung_measure(struct pool *pool, const struct rung *rung, struct baseline *baseline,
                         struct rung_samples *samples, struct error *error)
{
    g_autofree char *folder = g_strconcat(LADDER_FOLDER "/", rung->name, "/", NULL);
    g_autoptr(GPtrArray) files = stored_files_new();
    builtins_put(files, folder, "");
    struct result result;
    bool ok =
        reference_time(pool, files, 1, &result, error) && rung_verdict_check(rung, &result, error);
    if (ok && result.verdict == VERDICT_PASSED) {
        fit_samples_add(&result, samples->samples, &samples->count, COUNT_OF(samples->samples));
        if (!samples->why_not[0])
            text_copy(samples->why_not, sizeof samples->why_not, result.profile.reason);
        baseline->rungs[baseline->rung_count] = *rung;
        baseline->rungs[baseline->rung_count++].gflops = result.speed.gflops;
        fprintf(stderr, "%-20s %8s GFLOP/s\n", rung->name,
                text_of_gflops(result.speed.gflops).text);
    } else if (ok) {
        fprintf(stderr, "%-20s left out (%s): %s\n", rung->name, verdict_names[result.verdict],
                result.message);
    }
    result_free(&result);
    return ok;
}

/* The rungs are few and tame, so the range is never taken to be narrower than the study found it.
 */
static void model_fit(const struct assignment *assignment, const struct device *device,
                      const struct rung_samples *samples, struct gpu_model *model)
{
    const struct course_gpu *course = &assignment->course_gpu;
    if (!course_gpu_is(assignment, device->name)) {
        fprintf(stderr,
                "The profile's model was not fitted: \"course_gpu\" names %s, not this GPU.\n",
                course->name[0] ? course->name : "nothing");
        return;
    }
    if (samples->count == 0) {
        fprintf(stderr, "The profile's model was not fitted: %s.\n",
                samples->why_not[0] ? samples->why_not : "no rung was profiled at a timed shape");
        return;
    }
    const struct gpu_model *row = gpu_model_named(device->name);
    *model = row ? *row : *gpu_model_default();
    model->fitted = row && row->fitted;
    double margin = model->fitted ? 1 : UNSTUDIED_MARGIN;
    double error = gpu_model_fit(model, samples->samples, samples->count);
    model->spread = fmin(fmax(margin * gpu_model_default()->spread, error * error), 100);
    text_copy(model->name, sizeof model->name, device->name);
    fprintf(stderr, "The profile's model now has a median error of %.0f%% on the rungs.\n",
            100 * (error - 1));
}

static bool calibrate_in(struct pool *pool, const char *assignment_path,
                         struct calibration *calibration, struct error *error)
{
    struct baseline *baseline = &calibration->baseline;
    const struct device *device = &pool->machine->devices.devices[0];
    if (!assignment_is_timed(&pool->assignment, device->type))
        return error_input(error, "%s has no timed case for a %s", assignment_path,
                           device_type_names[device->type]);
    fprintf(stderr, "Calibrating on %s.\n", device->name);
    g_autoptr(GPtrArray) files =
        reference_baseline(&pool->assignment, assignment_path, device->type, error);
    struct ladder ladder = {0};
    bool ok =
        files && ladder_load(&ladder, error) && baseline_measure(pool, files, baseline, error);
    struct rung_samples samples = {0};
    const struct rung_setting setting = {&pool->assignment, device->name,
                                         device->type == DEVICE_GPU && pool->machine->cuda_on_gpu};
    for (size_t i = 0; ok && i < ladder.count; i++) {
        const struct rung *rung = &ladder.rungs[i];
        const struct rung_lack lack = rung_lack_in(rung, &setting);
        if (lack.text[0])
            fprintf(stderr, "%-20s left out: %s\n", rung->name, lack.text);
        else
            ok = rung_measure(pool, rung, baseline, &samples, error);
    }
    if (ok && device->type == DEVICE_GPU)
        model_fit(&pool->assignment, device, &samples, &calibration->model);
    return ok;
}

bool calibrate_measure(const char *assignment_path, const struct grading_machine *machine,
                       struct calibration *calibration, struct error *error)
{
    struct pool pool;
    *calibration = (struct calibration){0};
    if (!pool_open(&pool, machine, assignment_path, error))
        return false;
    bool ok = calibrate_in(&pool, assignment_path, calibration, error);
    pool_close(&pool);
    return ok;
}

/* No measurement is good for more than five digits. */
static double five_digits(double number)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    return g_ascii_strtod(g_ascii_formatd(text, sizeof text, "%.5g", number), NULL);
}

/* The baseline takes the place of one for the same device, or else comes last. */
static bool baseline_put(cJSON *json, struct baseline baseline, struct error *error)
{
    for (size_t i = 0; i < baseline.speed_count; i++)
        baseline.speeds[i].gflops = five_digits(baseline.speeds[i].gflops);
    for (size_t i = 0; i < baseline.rung_count; i++)
        baseline.rungs[i].gflops = five_digits(baseline.rungs[i].gflops);
    cJSON *list = cJSON_GetObjectItemCaseSensitive(json, "baselines");
    if (!cJSON_IsArray(list)) {
        cJSON_DeleteItemFromObjectCaseSensitive(json, "baselines");
        list = cJSON_AddArrayToObject(json, "baselines");
    }
    cJSON *old = cJSON_GetArrayItem(list, 0);
    while (old && strcmp(json_member_text(old, "device"), baseline.device) != 0)
        old = old->next;
    cJSON *added = fields_write(baseline_fields, &baseline);
    return (old ? cJSON_ReplaceItemViaPointer(list, old, added)
                : cJSON_AddItemToArray(list, added)) ||
           error_memory(error);
}

static bool model_put(cJSON *json, const struct gpu_model *model, struct error *error)
{
    if (!model->fitted)
        return true;
    cJSON *gpu = cJSON_GetObjectItemCaseSensitive(json, "course_gpu");
    cJSON *row = fields_write(gpu_model_fields, model), *number;
    cJSON_ArrayForEach (number, row)
        if (cJSON_IsNumber(number))
            cJSON_SetNumberHelper(number, five_digits(number->valuedouble));
    cJSON_DeleteItemFromObjectCaseSensitive(gpu, "model");
    if (cJSON_AddItemToObject(gpu, "model", row))
        return true;
    cJSON_Delete(row);
    return error_input(error, "the assignment no longer has \"course_gpu\"");
}

bool calibrate_save(const char *assignment_path, const struct calibration *calibration,
                    struct error *error)
{
    char path[PATH_SIZE]; /* a link stays a link */
    if (!realpath(assignment_path, path))
        return error_errno(error, "cannot write %s", assignment_path);
    struct assignment edited;
    cJSON *json = json_load(path, ASSIGNMENT_LARGEST, error);
    bool ok = json && baseline_put(json, calibration->baseline, error) &&
              model_put(json, &calibration->model, error) &&
              (assignment_from_json(json, &edited, error) ||
               error_context(error, "%s", assignment_path)) &&
              json_save(json, path, error);
    cJSON_Delete(json);
    return ok;
}
