/* gemm-harness profile. */
#include "harness/base/random.h"
#include "harness/command_common.h"
#include "harness/commands.h"
#include "harness/report/outlook.h"
#include "harness/report/report.h"
#include "harness/supervisor/profiling.h"
#include "harness/supervisor/supervisor.h"

#include <string.h>

/* A kernel that hangs in the trial does not keep the student waiting. */
#define TRIAL_LAUNCH_SECONDS 2

/* The kernel is first tried on the device, at one aligned shape and one odd one. That infers a
 * launch which is not declared, and shows at which shapes a prediction would mean anything. */
static void trial_cases_put(struct assignment *assignment)
{
    size_t count = 0;
    for (size_t i = 0; i < assignment->case_count && count < CASES_MOST - 2; i++)
        if (assignment->cases[i].group == GROUP_TIMED)
            assignment->cases[count++] = assignment->cases[i];
    assignment->cases[count++] =
        (struct test_case){"aligned trial", GROUP_CORRECTNESS, .shape = {128, 256, 128}};
    assignment->cases[count++] =
        (struct test_case){"odd trial", GROUP_ODD, .shape = {129, 131, 133}};
    assignment->case_count = count;
    assignment->limits.launch_seconds =
        MIN_OF(assignment->limits.launch_seconds, TRIAL_LAUNCH_SECONDS);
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
    struct assignment course, trial;
    struct buffer listing = buffer_with_cap(REPORT_LONGEST / 2);
    struct test_order order = {
        .path = arguments->operands[0],
        .assignment = &trial,
        .device = argument_value(arguments, "--device"),
        .groups = {[GROUP_CORRECTNESS] = true, [GROUP_ODD] = true},
        .no_inspection = true,
        .hurried = true,
        .profile = {.wanted = true,
                    .untried = argument_value(arguments, "--no-trial") != NULL,
                    .listing = &listing},
    };
    if (!shapes_read(arguments, order.profile.shapes, &order.profile.shape_count,
                     PROFILE_SHAPES_MOST, error) ||
        !random_from_system(&order.seed, error) ||
        !assignment_load(argument_value(arguments, "--assignment"), &course, error))
        return false;
    trial = course;
    trial_cases_put(&trial);
    struct result result;
    result_init(&result);
    struct report report = {&course, &result, .subject = order.path, .colour = colour_is_wanted()};
    bool ok = supervisor_test(&order, &result, error);
    if (ok && result.verdict == VERDICT_SYSTEM_ERROR && !order.profile.untried)
        ok = error_system(error, "%s", result.message);
    ok = ok && profile_deliver(arguments, &report, &listing, error);
    if (ok && !profile_predicts(&result.profile))
        ok = profiling_lack() ? error_system(error, "%s", "") : error_submission(error, "%s", "");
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
    .details = "It needs no GPU. The exit status is 1 if the kernel can be given no prediction.\n",
    .flags = flags,
    .examples = "gemm-harness profile submissions/mine\n"
                "gemm-harness profile kernel.cl --shape 1024x1024x1024 --json -\n",
    .run = profile_run,
};
