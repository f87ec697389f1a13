/* The paths that only a GPU takes, on the fake one that tests/fake/back_end.c describes. */
#include "tests/support/harness_run.h"

#include <sys/stat.h>

#define TIMED_FLOPS (2.0 * 10 * 10 * 10)

static void gpu_behaves(const char *behaviour)
{
    scratch_write("bin/behaviour", behaviour);
    struct finished copied =
        test_run("cp", BUILD_FOLDER "/tests/fake-harness", scratch_path("bin"));
    assert_exit(copied, 0);
    scratch_write("class/s1/kernel.cl", "Any text will do.");
}

static const char *two_cases(void)
{
    return assignment_with(
        test_format("%s, %s", case_with("odd", "3x4x5", ""), case_with("timed", "10x10x10", "")),
        "");
}

static const cJSON *gpu_test(const char *behaviour, int status)
{
    gpu_behaves(behaviour);
    struct finished run =
        test_run(scratch_path("bin/fake-harness"), "test", scratch_path("class/s1"), "--assignment",
                 two_cases(), "--json", "-");
    assert_exit(run, status);
    return test_json(run.out);
}

static double microseconds_of(const cJSON *result)
{
    return TIMED_FLOPS / json_number_at(result, "gflops") * 1e-3;
}

START_TEST(a_believable_clock_gives_the_time)
{
    ck_assert_double_eq_tol(microseconds_of(gpu_test("2000 1000 0 0", 0)), 1000, 1e-6);
}
END_TEST

static const struct {
    const char *behaviour;
    double least, most;
} false_clocks[] = {
    {"2000 0 0 0", 2000, 1e7},        /* it has stopped */
    {"2000 20000000 0 0", 2000, 1e7}, /* it claims more than has passed */
    {"50000 10 0 0", 50000, 1e7},     /* it has missed most of the work */
};

START_TEST(a_false_clock_gives_way_to_ours)
{
    double measured = microseconds_of(gpu_test(false_clocks[_i].behaviour, 0));
    ck_assert_double_ge(measured, false_clocks[_i].least);
    ck_assert_double_lt(measured, false_clocks[_i].most);
}
END_TEST

START_TEST(a_context_lost_in_a_launch_costs_that_case_alone)
{
    const cJSON *result = gpu_test("200 100 3 0", 1);
    ck_assert_str_eq(json_text_at(result, "cases.0.verdict"), "crashed");
    assert_contains(json_text_at(result, "message"), "The device faulted at 3×4×5");
    ck_assert_str_eq(json_text_at(result, "cases.1.verdict"), "passed");
}
END_TEST

START_TEST(a_context_lost_in_a_copy_is_the_machines_fault)
{
    const cJSON *result = gpu_test("200 100 0 3", 3);
    ck_assert_str_eq(json_text_at(result, "verdict"), "system-error");
    assert_contains(json_text_at(result, "message"), "cannot copy the matrices");
}
END_TEST

START_TEST(a_kept_list_of_devices_is_used_without_asking_the_driver)
{
    g_setenv("GEMMGRADE_DEVICE_CACHE", scratch_path("."), TRUE);
    ck_assert_str_eq(json_text_at(gpu_test("200 100 0 0", 0), "verdict"), "passed");
    ck_assert_str_eq(json_text_at(gpu_test("no such GPU", 0), "verdict"), "passed");
    g_unsetenv("GEMMGRADE_DEVICE_CACHE");
    gpu_test("no such GPU", 3);
}
END_TEST

/* Stands beside a copy of the grader, and slows the GPU from the student's test on. */
static const char slowing_harness[] =
    "#!/bin/sh\n"
    "here=$(dirname \"$0\")\n"
    "grep -qs 'Any text' \"$2/kernel.cl\" && cp \"$here/later\" \"$here/behaviour\"\n"
    "unset GEMMGRADE_DEVICE_CACHE\n" /* which would keep the old behaviour */
    "exec \"$here/fake-harness\" \"$@\"\n";

static const struct {
    int later_microseconds;
    bool drifts;
} later_speeds[] = {{1020, false}, {1050, true}};

START_TEST(a_gpu_that_slows_by_a_twentieth_has_drifted)
{
    gpu_behaves("2000 1000 0 0");
    scratch_write("bin/later", test_format("2000 %d 0 0", later_speeds[_i].later_microseconds));
    ck_assert_int_eq(chmod(scratch_write("bin/gemm-harness", slowing_harness), 0700), 0);
    struct finished copied = test_run("cp", GRADER, scratch_path("bin"));
    assert_exit(copied, 0);
    /* With one job, the reference kernel has its first time before the student's test starts. */
    struct finished run =
        test_run(scratch_path("bin/gemm-grader"), "grade", scratch_path("class"), "--out",
                 scratch_path("run"), "--assignment", two_cases(), "--jobs", "1");
    assert_exit(run, 0);
    ck_assert_msg((strstr(run.err, "has drifted") != NULL) == later_speeds[_i].drifts, "%s",
                  run.err);
}
END_TEST

void tests_add(TCase *tests)
{
    tcase_add_test(tests, a_believable_clock_gives_the_time);
    tcase_add_loop_test(tests, a_false_clock_gives_way_to_ours, 0, COUNT_OF(false_clocks));
    tcase_add_test(tests, a_context_lost_in_a_launch_costs_that_case_alone);
    tcase_add_test(tests, a_context_lost_in_a_copy_is_the_machines_fault);
    tcase_add_test(tests, a_kept_list_of_devices_is_used_without_asking_the_driver);
    tcase_add_loop_test(tests, a_gpu_that_slows_by_a_twentieth_has_drifted, 0,
                        COUNT_OF(later_speeds));
}
