/* gemm-harness profile. */
#include "harness/base/random.h"
#include "harness/command_common.h"
#include "harness/commands.h"
#include "harness/model/course_gpu.h"
#include "harness/report/outlook.h"
#include "harness/report/report.h"
#include "harness/supervisor/profiling.h"
#include "harness/supervisor/supervisor.h"

#include <string.h>

/* A kernel that hangs in the trial does not keep the student waiting. */
#define TRIAL_LAUNCH_SECONDS 2

/* The kernel is first tried on the device, at one aligned shape and one odd one. That infers a
 * launch which is not declared, and shows at which shapes a prediction would mean anything. */
static const struct test_case trials[] = {
    {"aligned trial", GROUP_CORRECTNESS, .shape = {128, 256, 128}},
    {"odd trial", GROUP_ODD, .shape = {129, 131, 133}},
};

/* Leaves the assignment with the trials, and then the timed cases that are to be profiled. A shape
 * that was asked for is worth no points. */
static bool cases_replace(const struct arguments *arguments, struct assignment *assignment,
                          struct error *error)
{
    struct shape shapes[PROFILE_SHAPES_MOST];
    struct test_case cases[CASES_MOST];
    size_t shape_count = 0, count = COUNT_OF(trials);
    if (!shapes_read(arguments, shapes, &shape_count, COUNT_OF(shapes), error))
        return false;
    memcpy(cases, trials, sizeof trials);
    for (size_t i = 0; i < shape_count; i++) {
        cases[count] = (struct test_case){.group = GROUP_TIMED, .shape = shapes[i]};
        text_copy(cases[count++].name, CASE_NAME_SIZE, shape_spelled(shapes[i]).text);
    }
    for (size_t i = 0; shape_count == 0 && i < assignment->case_count && count < CASES_MOST; i++)
        if (assignment->cases[i].group == GROUP_TIMED)
            cases[count++] = assignment->cases[i];
    memcpy(assignment->cases, cases, count * sizeof *cases);
    assignment->case_count = count;
    assignment->limits.launch_seconds =
        MIN_OF(assignment->limits.launch_seconds, TRIAL_LAUNCH_SECONDS);
    return true;
}

/* The supervisor makes no profile if the machine fails, or if the file cannot be used. */
static bool absence_explain(const struct assignment *assignment, struct result *result,
                            struct error *error)
{
    if (result->verdict == VERDICT_SYSTEM_ERROR)
        return error_system(error, "%s", result->message);
    profile_init(&result->profile, course_gpu_model(assignment));
    text_copy(result->profile.reason, sizeof result->profile.reason, "there is no usable kernel");
    return true;
}

static bool profile_deliver(const struct arguments *arguments, const struct report *report,
                            const struct buffer *listing, struct error *error)
{
    struct buffer text = buffer_with_cap(REPORT_LONGEST);
    profile_report_write(report, buffer_text(listing), &text);
    bool ok = outputs_deliver(arguments, &text,
                              fields_write(profile_fields, &report->result->profile), error);
    buffer_free(&text);
    return ok;
}

static bool profile_run(const struct arguments *arguments, struct error *error)
{
    struct assignment assignment;
    struct buffer listing = buffer_with_cap(REPORT_LONGEST / 2);
    struct test_order order = {
        .path = arguments->operands[0],
        .assignment = &assignment,
        .device = argument_value(arguments, "--device"),
        .groups = {[GROUP_CORRECTNESS] = true, [GROUP_ODD] = true},
        .no_inspection = true,
        .hurried = true,
        .profile = {.wanted = true,
                    .untried = argument_value(arguments, "--no-trial") != NULL,
                    .listing = &listing},
    };
    if (!random_from_system(&order.seed, error) ||
        !assignment_load(argument_value(arguments, "--assignment"), &assignment, error) ||
        !cases_replace(arguments, &assignment, error))
        return false;
    struct result result;
    result_init(&result);
    struct report report = {&assignment, &result, .subject = order.path,
                            .colour = colour_is_wanted()};
    bool ok = supervisor_test(&order, &result, error) &&
              (result.profile.format[0] || absence_explain(&assignment, &result, error)) &&
              profile_deliver(arguments, &report, &listing, error);
    if (ok && !profile_predicts(&result.profile))
        ok = result.language == LANGUAGE_OPENCL && profiling_lack()
                 ? error_system(error, "%s", "")
                 : error_submission(error, "%s", "");
    result_free(&result);
    buffer_free(&listing);
    return ok;
}

static const struct flag flags[] = {
    {"--shape", "MxNxK", .help = "profile this shape instead of the timed ones; may be repeated",
     .repeats = true},
    {"--assignment", "F", .help = "use this assignment instead of the built-in one"},
    {"--json", "F",
     .help = "also write the profile as JSON; with -, print it instead of the report"},
    {"--device", "D", .help = "the device on which the kernel is first tried"},
    {"--no-trial", .help = "do not try it first; it must then be right, and declare its launch"},
    {0},
};

const struct command profile_command = {
    .name = "profile",
    .operands = "PATH",
    .summary = "Predict a kernel's speed on the course's GPU, and say what would raise it",
    .details = "It needs no GPU. On the course's own, it measures the speed instead.\n"
               "The exit status is 1 if the kernel can be given no prediction.\n",
    .flags = flags,
    .examples = "gemm-harness profile submissions/mine\n"
                "gemm-harness profile submissions/mine --shape 1024x1024x1024 --json -\n",
    .run = profile_run,
};
