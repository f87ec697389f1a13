/* The profile's pure parts: what a request costs, the model, its fit, and the next idea. */
#include "grader/measure/calibrate.h"
#include "harness/model/standing.h"
#include "harness/profile/assess.h"
#include "harness/profile/fit.h"
#include "tests/support/support.h"

#include <math.h>

/* Lane n is at byte `along` × (n mod `width`) + `down` × (n ÷ `width`). */
static const struct {
    unsigned bytes, width, along, down;
    double passes, ideal, lines;
} patterns[] = {
    {4, 32, 4, 0, 1, 1, 1},      /* a row */
    {4, 32, 0, 0, 1, 1, 1},      /* one word for all */
    {4, 32, 128, 0, 32, 1, 32},  /* a column of a tile 32 wide */
    {4, 32, 132, 0, 1, 1, 32},   /* the same, padded */
    {4, 32, 8, 0, 2, 1, 2},      /* every other word */
    {4, 16, 0, 256, 2, 1, 2},    /* two rows that start in one bank */
    {8, 32, 8, 0, 2, 2, 2},      /* a row of float2 */
    {16, 32, 16, 0, 4, 4, 4},    /* a row of float4 */
    {16, 32, 0, 0, 2, 2, 1},     /* one float4 for all */
    {16, 2, 16, 0, 2, 2, 1},     /* two, taken in turn */
    {16, 32, 128, 0, 32, 4, 32}, /* a column of float4 */
    {16, 32, 144, 0, 4, 4, 32},  /* the same, padded */
};

START_TEST(a_request_costs_its_passes_and_lines)
{
    struct lanes lanes = {.active = UINT32_MAX};
    for (unsigned n = 0; n < WARP_LANES; n++)
        lanes.addresses[n] = patterns[_i].along * (n % patterns[_i].width) +
                             patterns[_i].down * (n / patterns[_i].width);
    struct cost passes = passes_count(&lanes, patterns[_i].bytes);
    ck_assert_double_eq(passes.actual, patterns[_i].passes);
    ck_assert_double_eq(passes.ideal, patterns[_i].ideal);
    ck_assert_double_eq(lines_count(&lanes, patterns[_i].bytes).actual, patterns[_i].lines);
}
END_TEST

/* A record such as the CUDA simulator writes: one warp's reads of a column, and no arithmetic. */
static struct buffer column_record(void)
{
    struct buffer bytes = buffer_with_cap(MIB);
    struct record_launch launch = {RECORD_MAGIC, .group_size = {32, 1, 1},
                                   .group_count = {128, 4096, 1}, .site_count = 1,
                                   .event_count = 2 * WARP_LANES};
    struct record_site site = {.line = 7, .bytes = 4, .kind = SITE_LOAD, .name = "A\033"};
    buffer_append(&bytes, &launch, sizeof launch);
    buffer_append(&bytes, &site, sizeof site);
    for (uint32_t lane = 0; lane < WARP_LANES; lane++) {
        struct record_event events[] = {{EVENT_ITEM, .value = lane},
                                        {EVENT_ACCESS, .value = lane * 16384, .weight = 4096}};
        buffer_append(&bytes, events, sizeof events);
    }
    test_keep(bytes.data);
    return bytes;
}

START_TEST(a_record_with_no_arithmetic_is_enough)
{
    static struct analysed_step step = {.is_launch = true};
    struct analysed_plans plans = {{{{4096, 4096, 4096}, &step, 1}}, 1};
    struct buffer bytes = column_record();
    struct recording recording;
    struct profile profile;
    struct error error;
    assert_ok(record_read(bytes.data, bytes.length, &recording, &error), error);
    assert_ok(analysis_make(&recording, plans.plans[0].shape, &step.analysis, &error), error);
    record_free(&recording);
    ck_assert(!analysed_plan_settle(&plans.plans[0], true, &error));
    assert_ok(analysed_plan_settle(&plans.plans[0], false, &error), error);
    profile_init(&profile, gpu_model_default());
    profile_assess(&plans, gpu_model_default(), &profile);
    ck_assert(profile.gflops > 100 && profile.gflops < 16725 / 31.0);
    ck_assert_int_eq(profile.advice[0].line, 7);
    assert_contains(profile_advice_of(&profile, ADVICE_UNCOALESCED)->summary,
                    "A? fetches 32 cache lines");
}
END_TEST

START_TEST(a_damaged_record_is_refused)
{
    struct buffer bytes = column_record();
    struct record_event *last = (struct record_event *)(void *)(bytes.data + bytes.length) - 1;
    const struct record_event damaged[] = {{EVENT_ACCESS, .site = 1},
                                           {EVENT_TRIP},
                                           {EVENT_KINDS},
                                           {EVENT_ITEM, .value = 32},
                                           {EVENT_ACCESS, .weight = NAN}};
    struct recording recording;
    struct error error;
    ck_assert(!record_read(bytes.data, bytes.length - 1, &recording, &error));
    record_free(&recording);
    for (size_t i = 0; i < COUNT_OF(damaged); i++) {
        *last = damaged[i];
        ck_assert_msg(!record_read(bytes.data, bytes.length, &recording, &error), "%zu", i);
        record_free(&recording);
    }
}
END_TEST

static struct workload tiled_workload(double passes, double waits)
{
    return (struct workload){16384,
                             256,
                             8192,
                             32,
                             .fmas = 16384,
                             .local_requests = 4096,
                             .local_passes = passes,
                             .waits = waits,
                             .barriers = 256};
}

START_TEST(a_fit_recovers_another_gpu_and_is_stored)
{
    struct gpu_model truth = *gpu_model_named("Tesla T4"), model = truth;
    truth.local_pass_cycles *= 1.5;
    truth.megahertz *= 0.7;
    struct fit_sample samples[12];
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        samples[i].workload = tiled_workload(1000 * pow(1.5, (double)i), 128);
        samples[i].seconds = workload_predict(&samples[i].workload, &truth).seconds;
    }
    ck_assert(!model.fitted);
    ck_assert_double_lt(gpu_model_fit(&model, samples, COUNT_OF(samples)), 1.02);

    static struct calibration calibration = {{"Tesla T4", {{{8, 8, 8}, 1}}, 1}};
    static struct assignment assignment;
    const char *path = scratch_write("a.json", default_assignment_text);
    struct error error;
    calibration.model = model;
    assert_ok(calibrate_save(path, &calibration, &error), error);
    assert_ok(assignment_load(path, &assignment, &error), error);
    struct workload unseen = tiled_workload(30000, 64);
    ck_assert(course_gpu_model(&assignment)->fitted);
    ck_assert_double_eq_tol(workload_predict(&unseen, course_gpu_model(&assignment)).seconds /
                                workload_predict(&unseen, &truth).seconds,
                            1, 0.05);
}
END_TEST

START_TEST(a_gpu_is_known_by_its_drivers_name)
{
    ck_assert_str_eq(gpu_model_named("NVIDIA GeForce RTX 3090")->name, "NVIDIA RTX 3090");
    ck_assert_str_eq(gpu_model_named("Tesla V100-SXM2-16GB")->name, "NVIDIA V100");
    ck_assert(gpu_model_named("NVIDIA H100 80GB HBM3")->fitted);
    ck_assert_ptr_null(gpu_model_named("NVIDIA T400"));
    ck_assert_ptr_null(gpu_model_named("NVIDIA RTX A1000"));
}
END_TEST

START_TEST(the_next_idea_is_the_advice_or_else_a_rung)
{
    static struct assignment assignment;
    static struct result result;
    struct error error;
    assert_ok(assignment_load(NULL, &assignment, &error), error);
    result_init(&result);
    result.verdict = VERDICT_PASSED;
    result.device.type = DEVICE_CPU;
    result.speed.gflops = 50000;
    profile_init(&result.profile, gpu_model_default());
    result.profile.gflops = 9000;

    struct ladder_standing standing = standing_find(&assignment, &result, NULL);
    ck_assert_str_eq(standing.reached->name, "04-local-tiles");
    ck_assert_str_eq(standing.next->name, "05-several-outputs");
    result.profile.advice_count = 1;
    standing = standing_find(&assignment, &result, NULL);
    ck_assert(standing.advice && !standing.next);

    /* Measured speed stands in, and a CPU is not sent to the tensor cores. */
    result.profile.advice_count = 0;
    standing = standing_find(&assignment, &result, &assignment.baselines[0]);
    ck_assert_str_eq(standing.reached->name, "09-double-buffer");
    ck_assert_ptr_null(standing.next);
    result.device.type = DEVICE_GPU;
    standing = standing_find(&assignment, &result, &assignment.baselines[0]);
    ck_assert_str_eq(standing.next->name, "10-tensor-cores");
}
END_TEST

START_TEST(predicted_points_follow_the_curve)
{
    static struct assignment assignment;
    struct profile profile;
    struct error error;
    assert_ok(assignment_load(NULL, &assignment, &error), error);
    profile_init(&profile, gpu_model_default());
    profile.gflops = 40000;
    ck_assert_double_eq(predicted_points(&assignment, &profile, 1).earned, 40);
    ck_assert_double_eq(predicted_points(&assignment, &profile, 0.01).earned, 0);
    profile.aligned_only = true;
    ck_assert_double_eq(predicted_points(&assignment, &profile, 1).earned, 30);
    text_copy(assignment.course_gpu.name, sizeof assignment.course_gpu.name, "NVIDIA A100");
    ck_assert_double_eq(predicted_points(&assignment, &profile, 1).possible, 0);
}
END_TEST

void tests_add(TCase *tests)
{
    tcase_add_loop_test(tests, a_request_costs_its_passes_and_lines, 0, COUNT_OF(patterns));
    tcase_add_test(tests, a_record_with_no_arithmetic_is_enough);
    tcase_add_test(tests, a_damaged_record_is_refused);
    tcase_add_test(tests, a_fit_recovers_another_gpu_and_is_stored);
    tcase_add_test(tests, a_gpu_is_known_by_its_drivers_name);
    tcase_add_test(tests, the_next_idea_is_the_advice_or_else_a_rung);
    tcase_add_test(tests, predicted_points_follow_the_curve);
}
