/* The harness as a whole: its result, its limits, hidden cases, and a machine that lacks things. */
#include "harness/process/device_lock.h"
#include "tests/support/harness_run.h"

#include <math.h>
#include <unistd.h>

#define RIGHT "tests/kernels/right.cl"

START_TEST(the_result_has_the_promised_keys)
{
    struct tested tested =
        harness_test(RIGHT, "--shape", "9x10x11", "--shape", "40x8x300", "--assignment",
                     assignment_with(case_with("odd", "1x1x1", ""), ""));
    const cJSON *result = tested.result;
    assert_exit(tested.finished, 0);
    ck_assert_str_eq(json_text_at(result, "format"), "gemmgrade-result/1");
    ck_assert_str_eq(json_text_at(result, "device.type"), "cpu");
    ck_assert_str_eq(json_text_at(result, "launch.origin"), "declared");
    ck_assert_str_eq(json_text_at(result, "cases.0.inspection"), "done");
    ck_assert_double_eq(json_number_at(result, "cases.1.k"), 300);
    ck_assert_double_lt(json_number_at(result, "cases.1.error_ratio"), 7.0 / 64);
    ck_assert_double_ge(json_number_at(result, "cases.1.repeats"), 3);
    double product =
        json_number_at(result, "cases.0.gflops") * json_number_at(result, "cases.1.gflops");
    ck_assert_double_eq_tol(json_number_at(result, "gflops") / sqrt(product), 1, 1e-9);
    ck_assert(cJSON_IsTrue(json_at(result, "partial")));
    assert_contains(tested.finished.out, json_text_at(result, "device.name"));
    assert_contains(tested.finished.out, "Not scored");
    assert_contains(tested.finished.err, "[ 2/2]");
    assert_lacks(tested.finished.out, "\033");
}
END_TEST

START_TEST(the_command_in_a_report_repeats_the_failure)
{
    struct tested first = harness_test("tests/kernels/transposes-b.cl", "--shape", "5x6x7");
    const char *repeat = strstr(first.finished.out, "Repeat it: ");
    ck_assert_ptr_nonnull(repeat);
    const char *command = test_format("%.*s", (int)strcspn(repeat, "\n") - 11, repeat + 11);
    struct finished again = test_run("sh", "-c", command);
    assert_exit(again, 1);
    assert_contains(again.out, json_text_at(first.result, "seed"));
    assert_contains(again.out, "Wrong at 1×2×2");
    struct tested fresh = harness_test("tests/kernels/does-not-compile.cl", "--shape", "5x6x7");
    ck_assert_str_ne(json_text_at(fresh.result, "seed"), json_text_at(first.result, "seed"));
}
END_TEST

START_TEST(two_timeouts_end_the_test_and_printing_is_bounded)
{
    const char *cases = test_format("%s, %s, %s", case_with("odd", "1x1x1", ""),
                                    case_with("odd", "2x2x2", ""), case_with("odd", "3x3x3", ""));
    struct tested tested = harness_test("tests/kernels/never-ends.cl", "--assignment",
                                        assignment_with(cases, ", \"launch_seconds\": 0.3"));
    assert_verdict(tested, "timeout");
    ck_assert_str_eq(json_text_at(tested.result, "cases.1.verdict"), "timeout");
    ck_assert_str_eq(json_text_at(tested.result, "cases.2.verdict"), "skipped");
    ck_assert_uint_lt(strlen(tested.finished.out), 4 * KIB);
    assert_lacks(tested.finished.out, "\033");
}
END_TEST

START_TEST(a_timeout_while_planning_quotes_the_limit_that_stopped_it)
{
    const char *kernel =
        scratch_write("kernel.cl", "int endless(volatile int n) { while (n) continue; return 1; }\n"
                                   "#define SGEMM_GLOBAL endless(M)\n");
    struct tested tested =
        harness_test(kernel, "--assignment",
                     assignment_with(case_with("odd", "1x1x1", ""), ", \"launch_seconds\": 0.3"));
    assert_contains(tested.finished.out, "limit of 0.3 s");
    assert_contains(json_text_at(tested.result, "message"), "Planning");
    ck_assert_double_lt(json_number_at(tested.result, "seconds.building"), 60);
}
END_TEST

START_TEST(a_hopeless_shape_is_not_launched_and_costs_only_timed_cases)
{
    const char *huge = case_with("timed", "16x16x1000000", "");
    const char *cases = test_format("%s, %s, %s, %s", huge, huge, huge,
                                    case_with("odd", "3x3x3", ", \"hidden\": true"));
    struct tested tested =
        harness_test("tests/kernels/far-too-slow.cl", "--assignment", assignment_with(cases, ""));
    assert_verdict(tested, "timeout");
    assert_contains(tested.finished.out, "was not launched");
    ck_assert_str_eq(json_text_at(tested.result, "cases.2.verdict"), "skipped");
    ck_assert_str_eq(json_text_at(tested.result, "cases.3.verdict"), "passed");
}
END_TEST

START_TEST(a_hidden_case_shows_only_its_verdict)
{
    const char *cases = test_format("%s, %s", case_with("odd", "77x5x5", ", \"hidden\": true"),
                                    case_with("odd", "6x5x5", ""));
    struct tested tested = harness_test("tests/kernels/prints-its-shape.cl", "--assignment",
                                        assignment_with(cases, ""), "--seed", "1");
    assert_verdict(tested, "wrong-answer");
    assert_contains(tested.finished.out, "M is 6");
    assert_contains(tested.finished.out, "A hidden case failed");
    assert_lacks(tested.finished.out, "77×");
    assert_lacks(tested.finished.out, "77x");
    assert_lacks(tested.finished.out, "is 77");
    assert_lacks(tested.finished.err, "77");
}
END_TEST

START_TEST(a_kernel_too_large_for_the_course_is_warned)
{
    struct tested tested =
        harness_test("tests/kernels/too-large-for-course.cl", "--shape", "9x9x9", "--no-inspect");
    assert_verdict(tested, "passed");
    assert_contains(tested.finished.out, "1600 work-items, and the limit there is 1024");
}
END_TEST

START_TEST(without_oclgrind_the_result_says_not_inspected)
{
    g_setenv("PATH", scratch_path("nothing"), TRUE);
    struct tested tested =
        harness_test("tests/kernels/races-between-tiles.cl", "--assignment",
                     assignment_with(case_with("odd", "8x8x8", ", \"inspect\": true"), ""));
    assert_verdict(tested, "passed");
    assert_contains(tested.finished.out, "not inspected");
    ck_assert(cJSON_IsFalse(json_at(tested.result, "inspected")));
}
END_TEST

START_TEST(with_no_device_the_machine_is_at_fault)
{
    g_setenv("OCL_ICD_VENDORS", scratch_path(""), TRUE);
    g_unsetenv("OCL_ICD_FILENAMES");
    struct tested tested = harness_test(RIGHT);
    assert_exit(tested.finished, 3);
    assert_verdict(tested, "system-error");
    assert_contains(tested.finished.err, "pocl-opencl-icd");
    assert_exit(test_run(HARNESS, "doctor"), 3);
}
END_TEST

START_TEST(a_folder_with_no_kernel_is_missing)
{
    scratch_write("empty/notes.txt", "");
    struct tested tested = harness_test(scratch_path("empty"));
    assert_verdict(tested, "missing");
    assert_exit(tested.finished, 1);
}
END_TEST

static const char *const misuses[][4] = {
    {"tset", RIGHT, NULL, "did you mean \"test\""},
    {"test", RIGHT, "--shaep", "did you mean \"--shape\""},
    {"test", RIGHT, "--shape=3x4", "is not a shape"},
    {"test", RIGHT, "--device=abacus", "no device matches"},
    {"test", RIGHT, "--seed=xyz", "hexadecimal"},
    {"test", RIGHT, "--assignment=absent.json", "absent.json"},
    {"test", "absent.cl", NULL, "absent.cl"},
};

START_TEST(bad_usage_exits_2)
{
    struct finished finished = test_run(HARNESS, misuses[_i][0], misuses[_i][1], misuses[_i][2]);
    assert_exit(finished, 2);
    assert_contains(finished.err, misuses[_i][3]);
    ck_assert_str_eq(finished.out, "");
}
END_TEST

START_TEST(waiting_for_the_device_counts_against_no_limit)
{
    struct device_lock lock;
    struct error error;
    assert_ok(device_lock_open(&lock, "cpu", &error) &&
                  device_lock_set(&lock, HOLD_EXCLUSIVE, &error),
              error);
    /* The child keeps the lock for a while after we have closed our copy of it. */
    pid_t holder = fork();
    ck_assert_int_ge(holder, 0);
    if (holder == 0)
        _exit((int)sleep(3));
    device_lock_close(&lock);
    struct tested tested =
        harness_test(RIGHT, "--assignment",
                     assignment_with(case_with("timed", "2x2x2", ""), ", \"launch_seconds\": 1"));
    assert_verdict(tested, "passed");
    ck_assert_double_gt(json_number_at(tested.result, "seconds.waiting"), 1);
}
END_TEST

void tests_add(TCase *tests)
{
    tcase_add_test(tests, the_result_has_the_promised_keys);
    tcase_add_test(tests, the_command_in_a_report_repeats_the_failure);
    tcase_add_test(tests, two_timeouts_end_the_test_and_printing_is_bounded);
    tcase_add_test(tests, a_timeout_while_planning_quotes_the_limit_that_stopped_it);
    tcase_add_test(tests, a_hopeless_shape_is_not_launched_and_costs_only_timed_cases);
    tcase_add_test(tests, a_hidden_case_shows_only_its_verdict);
    tcase_add_test(tests, a_kernel_too_large_for_the_course_is_warned);
    tcase_add_test(tests, without_oclgrind_the_result_says_not_inspected);
    tcase_add_test(tests, with_no_device_the_machine_is_at_fault);
    tcase_add_test(tests, a_folder_with_no_kernel_is_missing);
    tcase_add_loop_test(tests, bad_usage_exits_2, 0, COUNT_OF(misuses));
    tcase_add_test(tests, waiting_for_the_device_counts_against_no_limit);
}
