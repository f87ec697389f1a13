#include "harness/model/assignment.h"

#include "harness/base/random.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

bool case_runs_on(const struct test_case *test_case, enum device_type type)
{
    return test_case->device == DEVICE_ANY || test_case->device == type;
}

bool assignment_is_timed(const struct assignment *assignment, enum device_type type)
{
    for (size_t i = 0; i < assignment->case_count; i++)
        if (assignment->cases[i].group == GROUP_TIMED && case_runs_on(&assignment->cases[i], type))
            return true;
    return false;
}

enum device_type assignment_device_type(const struct assignment *assignment)
{
    bool on_cpu = assignment_is_timed(assignment, DEVICE_CPU);
    if (on_cpu != assignment_is_timed(assignment, DEVICE_GPU))
        return on_cpu ? DEVICE_CPU : DEVICE_GPU;
    return assignment->course_gpu.name[0] ? DEVICE_GPU : DEVICE_CPU;
}

const struct test_case *assignment_case(const struct assignment *assignment, enum device_type type,
                                        const char *name)
{
    for (size_t i = 0; i < assignment->case_count; i++)
        if (case_runs_on(&assignment->cases[i], type) &&
            strcmp(assignment->cases[i].name, name) == 0)
            return &assignment->cases[i];
    return NULL;
}

bool assignment_hides(const struct assignment *assignment, enum device_type type, const char *name)
{
    const struct test_case *test_case = assignment_case(assignment, type, name);
    return test_case && test_case->hidden && !assignment->release_hidden;
}

double baseline_gflops_at(const struct baseline *baseline, struct shape shape)
{
    for (size_t i = 0; i < baseline->speed_count; i++)
        if (shape_equal(baseline->speeds[i].shape, shape))
            return baseline->speeds[i].gflops;
    return NAN;
}

static bool baseline_covers(const struct baseline *baseline, const struct assignment *assignment,
                            enum device_type type)
{
    for (size_t i = 0; i < assignment->case_count; i++) {
        const struct test_case *test_case = &assignment->cases[i];
        if (test_case->group == GROUP_TIMED && case_runs_on(test_case, type) &&
            isnan(baseline_gflops_at(baseline, test_case->shape)))
            return false;
    }
    return true;
}

const struct baseline *assignment_baseline(const struct assignment *assignment,
                                           const struct device *device)
{
    for (size_t i = 0; i < assignment->baseline_count; i++) {
        const struct baseline *baseline = &assignment->baselines[i];
        if (strcmp(baseline->device, device->name) == 0 &&
            baseline_covers(baseline, assignment, device->type))
            return baseline;
    }
    return NULL;
}

void assignment_describe_setup(const struct assignment *assignment, enum device_type type,
                               struct buffer *out)
{
    const struct limits *limits = &assignment->limits;
    buffer_printf(out, "tolerance %.9g\nc_starts %d\nallow_padding %d\n", assignment->tolerance,
                  (int)assignment->c_starts, (int)assignment->allow_padding);
    buffer_printf(out, "limits %.9g %.9g %.9g %.9g %.9g %d\n", limits->build_seconds,
                  limits->launch_seconds, limits->inspect_seconds, limits->timing_seconds,
                  limits->timing_precision, limits->memory_mib);
    /* Results that were stored before these limits existed were measured within the usual ones. */
    if (limits->steps != USUAL_STEPS || limits->scratch_mib != USUAL_SCRATCH_MIB)
        buffer_printf(out, "plans %d %d\n", limits->steps, limits->scratch_mib);
    if (assignment->speed.voided_by == VOIDED_BY_OWN_PROPORTIONS)
        buffer_add(out, "inspects scaled down\n");
    if (assignment->cuda.call[0])
        buffer_printf(out, "cuda call %s\n", assignment->cuda.call);
    for (size_t i = 0; i < assignment->cuda.header_count; i++)
        buffer_printf(out, "cuda header %" PRIx64 " %" PRIx64 "\n",
                      random_hash_text(assignment->cuda.headers[i].name),
                      random_hash_text(assignment->cuda.headers[i].text));
    for (size_t i = 0; i < assignment->case_count; i++) {
        const struct test_case *test_case = &assignment->cases[i];
        if (case_runs_on(test_case, type))
            buffer_printf(out, "case %s %s %d %d %s\n", case_group_names[test_case->group],
                          shape_spelled(test_case->shape).text, (int)test_case->inputs,
                          (int)test_case->inspect, test_case->name);
    }
}
