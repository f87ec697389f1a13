/* Neither a narrow kernel nor a failing machine gets the wrong verdict. */
#include "harness/base/version.h"
#include "tests/support/harness_run.h"

START_TEST(a_timed_shape_gets_wide_inputs_that_vary_along_k)
{
    const char *cases =
        test_format("%s, %s, %s", case_with("odd", "8x8x64", ", \"inputs\": \"wide\""),
                    case_with("odd", "16x16x64", ""), case_with("timed", "16x16x64", ""));
    struct tested tested = harness_test("tests/kernels/fixed-point-rows.cl", "--no-inspect",
                                        "--assignment", assignment_with(cases, ""));
    ck_assert_str_eq(json_text_at(tested.result, "cases.0.verdict"), "passed");
    ck_assert_str_eq(json_text_at(tested.result, "cases.1.verdict"), "passed");
    ck_assert_str_eq(json_text_at(tested.result, "cases.2.verdict"), "wrong-answer");
    assert_contains(tested.finished.out, "differ widely");
    ck_assert_str_eq(json_text_at(tested.result, "harness_version"), GEMMGRADE_VERSION);
}
END_TEST

static struct finished limited(int mebibytes, const char *command)
{
    return test_run("sh", "-c", test_format("ulimit -v %d && %s", mebibytes * 1024, command));
}

/* Where the driver starts and its compiler does not depends on the machine, so the limit rises
 * until the kernel passes. */
START_TEST(too_little_memory_is_never_the_students_fault)
{
#ifdef __SANITIZE_ADDRESS__
    test_skip("the address sanitizer cannot start under a limit on memory");
#endif
    ck_assert(g_setenv("POCL_MAX_PTHREAD_COUNT", "1", TRUE));
    const char *test = test_format("%s test tests/kernels/right.cl --device cpu --assignment %s",
                                   HARNESS, assignment_with(case_with("odd", "2x2x2", ""), ""));
    struct finished run;
    int mebibytes = 600;
    for (; (run = limited(mebibytes, test)).status != 0 && mebibytes < 8000; mebibytes += 100) {
        assert_exit(run, 3);
        assert_contains(run.err, "ulimit -v");
        assert_lacks(run.out, "The compiler refused");
    }
    assert_exit(run, 0);

    scratch_write("class/s1/kernel.cl", test_read("tests/kernels/right.cl"));
    run = limited(700, test_format("%s grade %s --out %s", GRADER, scratch_path("class"),
                                   scratch_path("run")));
    assert_exit(run, 3);
    assert_contains(run.err, "no kernel can be graded here: memory is limited to 700 MiB");
    assert_lacks(run.err, "not installed");
    assert_lacks(run.err, "--unconfined");
}
END_TEST

START_TEST(an_image_argument_is_refused)
{
    const char *kernel = scratch_write(
        "kernel.cl", "kernel void sgemm(global float *A, read_only image2d_t B, global float *C,\n"
                     "                  int M, int N, int K) {}\n");
    struct tested tested = harness_test(kernel, "--shape", "1x1x1");
    assert_verdict(tested, "launch-error");
    assert_contains(tested.finished.out, "B is an image");
}
END_TEST

void tests_add(TCase *tests)
{
    tcase_add_test(tests, a_timed_shape_gets_wide_inputs_that_vary_along_k);
    tcase_add_test(tests, too_little_memory_is_never_the_students_fault);
    tcase_add_test(tests, an_image_argument_is_refused);
}
