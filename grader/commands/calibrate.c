#include "grader/measure/calibrate.h"

#include "grader/base/text_table.h"
#include "grader/commands/grading.h"

static bool calibrate_run(const struct arguments *arguments, struct error *error)
{
    const char *path = argument_value(arguments, "--assignment");
    struct assignment assignment;
    struct grading_machine machine;
    struct machine_request request;
    if (!assignment_load(path, &assignment, error) ||
        !machine_flags_read(arguments, &request, error))
        return false;
    /* These kernels are the course's own. */
    request.no_inspect = request.unconfined = true;
    struct baseline baseline;
    if (!machine_find(&request, &machine, error) ||
        !calibrate_measure(path, &machine, &baseline, error) ||
        !calibrate_save(path, &baseline, error))
        return false;
    struct buffer out = buffer_with_cap(LISTING_LONGEST);
    safe_printf(&out, "%s now states the baseline and %zu rungs for %s.\n", path,
                baseline.rung_count, baseline.device);
    return listing_finish(true, &out, error);
}

const struct command calibrate_command = {
    .name = "calibrate",
    .summary = "Fix a device's baseline and rungs in the assignment",
    .details = "Times the reference kernel and each rung of the ladder, and writes their GFLOP/s\n"
               "under \"baselines\". The other keys keep their values. Run it on a quiet machine,\n"
               "before making the handout, so that students can predict their grade.\n",
    .flags =
        (const struct flag[]){
            {"--assignment", "F", "the file to change", .required = true},
            DEVICE_FLAG,
            {0},
        },
    .examples = "gemm-grader calibrate --assignment course/assignment.json --device gpu\n",
    .run = calibrate_run,
};
