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
    if (!machine_find(&request, &machine, error))
        return false;
    machine.request.profile = machine.devices.devices[0].type == DEVICE_GPU;
    struct calibration calibration;
    if (!calibrate_measure(path, &machine, &calibration, error) ||
        !calibrate_save(path, &calibration, error))
        return false;
    struct buffer out = buffer_with_cap(LISTING_LONGEST);
    safe_printf(&out, "%s now states the baseline and %zu rungs for %s.\n", path,
                calibration.baseline.rung_count, calibration.baseline.device);
    return listing_finish(true, &out, error);
}

const struct command calibrate_command = {
    .name = "calibrate",
    .summary = "Fix a device's baseline and rungs in the assignment",
    .details = "Times the reference kernel and each rung of the ladder, and writes their GFLOP/s\n"
               "under \"baselines\". On the course's GPU it also fits the profile's model, under\n"
               "\"course_gpu\". The other keys keep their values. Run it on a quiet machine,\n"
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
