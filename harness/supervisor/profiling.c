#include "harness/supervisor/profiling.h"

#include "harness/base/process.h"
#include "harness/model/course_gpu.h"
#include "harness/process/spawn.h"
#include "harness/profile/recorder_image.h"
#include "harness/source/code.h"
#include "harness/supervisor/execution.h"
#include "harness/supervisor/language_support.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define FOLDER_NAME "recorder"

static const struct shape usual_shape = {4096, 4096, 4096};

/* The worker under Oclgrind, with a build and plans of its own. */
struct recorder {
    struct session session;
    struct build build;
    struct planner planner;
    struct limits limits;
    char record_path[PATH_SIZE];
    double deadline;
};

const char *profiling_lack(void)
{
    char oclgrind[PATH_SIZE];
    if (recorder_image_size == 0)
        return "the harness was built without its recorder. Try: sudo apt install g++ oclgrind "
               "liboclgrind-dev, and build it again";
    return oclgrind_find(oclgrind) ? NULL
                                   : "Oclgrind is not installed. Try: sudo apt install oclgrind";
}

void profiling_init(struct profiling *profiling, const struct assignment *assignment)
{
    *profiling = (struct profiling){.assignment = assignment};
    for (size_t i = 0; i < assignment->case_count; i++) {
        const struct test_case *next = &assignment->cases[i];
        if (next->group == GROUP_TIMED && case_runs_on(next, DEVICE_GPU) &&
            !assignment_hides(assignment, DEVICE_GPU, next->name) &&
            profiling->shape_count < PROFILE_SHAPES_MOST)
            profiling->shapes[profiling->shape_count++] = next->shape;
    }
    if (profiling->shape_count == 0)
        profiling->shapes[profiling->shape_count++] = usual_shape;
}

void profiling_free(struct profiling *profiling)
{
    analysed_plans_free(&profiling->plans);
    unit_free(&profiling->unit);
}

/* Assembly counts even under an #if that is false here, as on the GPU it is likely to be true. */
static bool source_is_plain(const struct source *source, struct error *error)
{
    struct code *code = code_read(source, usual_shape, error);
    bool ok =
        code && (!span_find(span_of(&code->written), "asm __asm __asm__") ||
                 error_input(error, "the kernel has assembly, which the model cannot follow"));
    code_free(code);
    return ok;
}

static bool is_past_deadline(void *context)
{
    return clock_seconds() > ((const struct recorder *)context)->deadline;
}

static bool recorder_install(struct recorder *recorder, struct error *error)
{
    char folder[PATH_SIZE], plugin[PATH_SIZE];
    return path_join(folder, recorder->session.setup.access->keeper.folder, FOLDER_NAME, error) &&
           folder_create(folder, error) && path_join(plugin, folder, RECORDER_FILE, error) &&
           path_join(recorder->record_path, folder, RECORD_FILE, error) &&
           file_write(plugin, recorder_image, recorder_image_size, error);
}

static void recorder_init(struct recorder *recorder, const struct runner *device, double deadline)
{
    struct session_setup setup = device->session.setup;
    recorder->deadline = deadline;
    recorder->limits = *setup.limits;
    recorder->limits.build_seconds = recorder->limits.inspect_seconds = PROFILE_SECONDS + 1;
    setup.limits = &recorder->limits;
    setup.folder_name = FOLDER_NAME;
    setup.role = SESSION_SIMULATOR;
    setup.records = true;
    session_init(&recorder->session, setup);
    recorder->session.link.is_needless = is_past_deadline;
    recorder->session.link.context = recorder;
    build_init(&recorder->build, device->build.source);
    planner_init(&recorder->planner, device->assignment);
    recorder->planner.has_rule = device->planner.has_rule;
    recorder->planner.rule = device->planner.rule;
}

static void recorder_free(struct recorder *recorder)
{
    session_free(&recorder->session);
    build_free(&recorder->build);
    planner_free(&recorder->planner);
    free(recorder);
}

static bool recorder_fail(struct recorder *recorder, const struct outcome *outcome,
                          struct error *error)
{
    const char *summary = outcome->finding.summary;
    if (outcome->verdict == VERDICT_TIMEOUT || is_past_deadline(recorder))
        return error_input(error, "following the kernel took more than 10 seconds, so it is very "
                                  "long or the machine is busy");
    if (outcome->verdict == VERDICT_BUILD_ERROR)
        return error_input(error, "the simulator cannot build the kernel");
    if (outcome->verdict == VERDICT_SKIPPED)
        return error_input(error, "the kernel has parts that only a GPU can run");
    if (outcome->verdict == VERDICT_SYSTEM_ERROR)
        return error_system(error, "%s", summary);
    if (outcome->finding.kind == FINDING_BAD_PLAN ||
        outcome->finding.kind == FINDING_BAD_DECLARATION)
        return error_submission(error, "it would fail there. %.*s", (int)strlen(summary) - 1,
                                summary); /* the report ends the sentence */
    return error_input(error, "the simulator cannot run the kernel");
}

static bool plan_prepare(struct recorder *recorder, struct shape shape, struct error *error)
{
    struct session *session = &recorder->session;
    const struct plan *plan = &recorder->planner.plan;
    struct outcome outcome;
    outcome_init(&outcome);
    if (!planner_plan(&recorder->planner, &recorder->build, session, shape, &outcome))
        return recorder_fail(recorder, &outcome, error);
    if (planner_lacks_rule(&recorder->planner))
        return error_input(error, "the kernel does not declare its launch");
    session_make_room(session, layout_of_plan(plan).size);
    return (build_ensure(&recorder->build, session, plan->shape, UNIT_FOR_OCLGRIND, &outcome) &&
            plan_bind(plan, session, &outcome)) ||
           recorder_fail(recorder, &outcome, error);
}

static bool recording_is_whole(const struct recording *recording, struct shape shape,
                               struct error *error)
{
    if (recording->launch.outcome == RECORD_FAULT)
        return error_submission(error,
                                "the kernel went outside an array when it was followed at %s",
                                shape_shown(shape).text);
    return recording->launch.outcome == RECORD_COMPLETE ||
           error_input(error, "a work-item runs too long, in loops that the model cannot follow");
}

static bool step_run(struct recorder *recorder, size_t step, struct error *error)
{
    struct worker_request request = {REQUEST_RUN, recorder->planner.plan.asked,
                                     .run = {step, 1, .quick = true}};
    struct outcome outcome;
    outcome_init(&outcome);
    return session_ask(&recorder->session, &request, NULL, &outcome) ||
           recorder_fail(recorder, &outcome, error);
}

static bool launch_analyse(struct recorder *recorder, size_t step, struct analysis *analysis,
                           struct error *error)
{
    const struct plan *plan = &recorder->planner.plan;
    if (!folder_remove(recorder->record_path, error) || !step_run(recorder, step, error))
        return false;
    if (!path_is_file(recorder->record_path))
        return error_system(error, "Oclgrind did not load the recorder. If Oclgrind has been "
                                   "upgraded, build the harness again");
    struct buffer bytes = buffer_with_cap(RECORD_BYTES_MOST);
    struct recording recording = {0};
    bool ok = file_read(recorder->record_path, &bytes, error) &&
              record_read(buffer_text(&bytes), bytes.length, &recording, error) &&
              recording_is_whole(&recording, plan->asked, error) &&
              analysis_make(&recording, plan->shape, analysis, error);
    record_free(&recording);
    buffer_free(&bytes);
    return ok;
}

static bool plan_analyse(struct recorder *recorder, struct shape shape, struct analysed_plan *made,
                         struct error *error)
{
    const struct plan *plan = &recorder->planner.plan;
    if (!plan_prepare(recorder, shape, error))
        return false;
    *made = (struct analysed_plan){shape, calloc(plan->step_count + 1, sizeof *made->steps),
                                   plan->step_count};
    bool ok = made->steps || error_memory(error);
    for (size_t i = 0; ok && i < plan->step_count; i++) {
        const struct step *step = &plan->steps[i];
        struct analysed_step *analysed = &made->steps[i];
        text_copy(analysed->name, sizeof analysed->name, step_shown(plan, i).text);
        text_copy(analysed->kernel, sizeof analysed->kernel, step->kernel);
        analysed->is_launch = step->kind == STEP_LAUNCH;
        size_t written = step->bytes * (step->further_rows + 1);
        analysed->moved_bytes = (double)written * (step->kind == STEP_COPY ? 2 : 1);
        if (analysed->is_launch)
            ok = launch_analyse(recorder, i, &analysed->analysis, error);
        else if (written <= TABLE_BYTES_MOST)
            ok = step_run(recorder, i, error); /* what it writes may steer a later launch */
    }
    if (ok &&
        analysed_plan_settle(made, support_of(recorder->build.source)->counts_arithmetic, error))
        return true;
    free(made->steps);
    *made = (struct analysed_plan){0};
    return false;
}

void profiling_record(struct profiling *profiling, const struct runner *device, double deadline)
{
    struct error *error = &profiling->failures[0];
    const char *lack = support_of(device->build.source)->profile_lack();
    if (lack) {
        error_set(error, ERROR_SYSTEM, "%s", lack);
        return;
    }
    if (!source_is_plain(device->build.source, error))
        return;
    struct recorder *recorder = calloc(1, sizeof *recorder);
    if (!recorder) {
        error_set(error, ERROR_SYSTEM, "out of memory");
        return;
    }
    recorder_init(recorder, device, deadline);
    for (size_t i = 0; i < profiling->shape_count; i++)
        session_make_room(&recorder->session, layout_of(profiling->shapes[i]).size);
    bool is_installed = recorder_install(recorder, error);
    struct analysed_plans *plans = &profiling->plans;
    for (size_t i = 0; is_installed && i < profiling->shape_count; i++)
        plans->count += (i == 0 || !is_past_deadline(recorder)) &&
                        plan_analyse(recorder, profiling->shapes[i], &plans->plans[plans->count],
                                     &profiling->failures[i]);
    profiling->unit = recorder->build.unit;
    recorder->build.unit = (struct unit){0};
    recorder_free(recorder);
}

enum rightness rightness_of(const struct assignment *assignment, const struct result *result,
                            bool presumed)
{
    bool passes = presumed, fails[2] = {false, false}; /* on other shapes, and on aligned ones */
    for (size_t i = 0; i < result->case_count; i++) {
        const struct case_result *next = &result->cases[i];
        bool is_only_slow = next->group == GROUP_TIMED && next->verdict == VERDICT_TIMEOUT;
        if (assignment_hides(assignment, result->device.type, next->name) || is_only_slow ||
            next->verdict == VERDICT_SKIPPED)
            continue;
        passes |= next->verdict == VERDICT_PASSED &&
                  (shape_is_aligned(next->shape) || next->group != GROUP_ODD);
        fails[shape_is_aligned(next->shape)] |= next->verdict != VERDICT_PASSED;
    }
    return !passes || fails[true] ? RIGHT_NOWHERE
           : fails[false]         ? RIGHT_IF_ALIGNED
                                  : RIGHT_EVERYWHERE;
}

static void odd_shapes_drop(struct analysed_plans *plans)
{
    struct analysed_plans kept = {0};
    for (size_t i = 0; i < plans->count; i++)
        if (shape_is_aligned(plans->plans[i].shape)) {
            kept.plans[kept.count++] = plans->plans[i];
            plans->plans[i].steps = NULL;
        }
    analysed_plans_free(plans);
    *plans = kept;
}

static void advice_locate(const struct unit *unit, struct profile_advice *advice)
{
    struct finding place = {0};
    unit_locate(unit, advice->line, &place);
    advice->line = place.line;
    text_copy(advice->file, sizeof advice->file, place.file);
    text_copy(advice->source, sizeof advice->source, place.source);
    text_make_safe_line(advice->file);
    text_make_safe_line(advice->source);
}

/* NULL if there is to be one. A shape that the model cannot follow is only left out. But one at
 * which the kernel is at fault, though it was right on the cases, must not pass in silence. */
static const char *why_no_prediction(const struct profiling *profiling, enum rightness rightness)
{
    if (rightness == RIGHT_NOWHERE)
        return "the kernel must be right first";
    bool has_plans = profiling->plans.count > 0;
    for (size_t i = 0; i < profiling->shape_count; i++) {
        const struct error *failure = &profiling->failures[i];
        bool counts = rightness == RIGHT_EVERYWHERE || shape_is_aligned(profiling->shapes[i]);
        if (has_plans ? counts && failure->kind == ERROR_SUBMISSION : failure->kind != ERROR_NONE)
            return failure->message;
    }
    return has_plans ? NULL : "the kernel is right only on aligned shapes";
}

void profiling_conclude(struct profiling *profiling, enum rightness rightness,
                        struct profile *profile)
{
    const struct gpu_model *gpu = course_gpu_model(profiling->assignment);
    profile_init(profile, gpu);
    profile->aligned_only = rightness == RIGHT_IF_ALIGNED;
    if (profile->aligned_only)
        odd_shapes_drop(&profiling->plans);
    const char *reason = why_no_prediction(profiling, rightness);
    if (reason) {
        text_copy(profile->reason, sizeof profile->reason, reason);
        text_make_safe_line(profile->reason);
        return;
    }
    profile_assess(&profiling->plans, gpu, profile);
    for (size_t i = 0; i < profile->advice_count; i++)
        advice_locate(&profiling->unit, &profile->advice[i]);
}
