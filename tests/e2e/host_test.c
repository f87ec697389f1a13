/* Host functions through the real harness: a plan that is right, and each way of getting one wrong.
 */
#include "tests/support/harness_run.h"

#define MISTAKES "tests/kernels/host/one-mistake-for-each-m.cl"

static const char *case_text(struct tested tested, size_t index, const char *key)
{
    return json_text_at(tested.result, test_format("cases.%zu.%s", index, key));
}

static const char *mistake_case(size_t m, const char *more)
{
    return case_with("odd", test_format("%zux3x2", m), more);
}

/* The last shape is inspected only in part, which must leave its table of indexes whole. */
START_TEST(a_plan_with_every_kind_of_step_passes_and_is_inspected)
{
    const char *cases = test_format("%s, %s, %s", case_with("odd", "5x7x3", ", \"inspect\": true"),
                                    case_with("timed", "9x8x6", ""),
                                    case_with("odd", "70x50x30", ", \"inspect\": true"));
    struct tested tested = harness_test("tests/kernels/host/pads-with-kernels.cl", "--assignment",
                                        assignment_with(cases, ""));
    assert_verdict(tested, "passed");
    ck_assert(cJSON_IsTrue(json_at(tested.result, "inspected")));
    ck_assert_double_gt(json_number_at(tested.result, "gflops"), 0);
}
END_TEST

static const char *const refusals[] = {
    "In step 1 (absent): There is no kernel named absent. The file has: copy, dots.",
    "In step 1 (copy): SGEMM_LAUNCH gives 2 arguments after the two sizes, but the kernel takes 3",
    "Argument 2, to, is given the wrong kind",
    "Size 1 of the global size comes to 0",
    "too many steps at 5×3×2 (M×N×K): this assignment allows 3.",
    "comes to 8193 MiB at 6×3×2 (M×N×K), and this assignment allows 1 MiB",
    "The number of floats comes to -3",
    "In step 1 (a fill): It would change A.",
    "but the scratch buffer spare has only 0",
    "launches nothing",
    "In step 1 (copy): A work-group of 1048576×1×1",
    "endless loop in the host function",
};

START_TEST(each_mistake_in_a_host_function_is_a_launch_error)
{
    const char *cases = mistake_case(13, "");
    for (size_t m = 1; m <= COUNT_OF(refusals); m++)
        cases = test_format("%s, %s", cases, mistake_case(m, ""));
    struct tested tested = harness_test(
        MISTAKES, "--assignment",
        assignment_with(cases, ", \"steps\": 3, \"scratch_mib\": 1, \"launch_seconds\": 0.5"));
    ck_assert_str_eq(case_text(tested, 0, "verdict"), "timeout");
    assert_contains(case_text(tested, 0, "message"), ".cl:38: In step 2 (dots): One launch");
    for (size_t m = 1; m <= COUNT_OF(refusals); m++) {
        ck_assert_str_eq(case_text(tested, m, "verdict"), "launch-error");
        assert_contains(case_text(tested, m, "message"), refusals[m - 1]);
    }
    assert_contains(tested.finished.out, "SGEMM_LAUNCH(absent, (1), (1), A);");
}
END_TEST

START_TEST(inspection_names_the_line_the_step_and_the_buffer)
{
    struct tested tested =
        harness_test(MISTAKES, "--assignment", assignment_with(mistake_case(14, ""), ""));
    assert_verdict(tested, "memory-error");
    assert_contains(case_text(tested, 0, "message"), ".cl:6: In step 1 (copy): ");
    assert_contains(case_text(tested, 0, "message"), "past the end of the scratch buffer same");
}
END_TEST

START_TEST(without_inspection_launches_find_the_step_and_the_buffer)
{
    const char *cases = test_format("%s, %s", mistake_case(16, ""), mistake_case(14, ""));
    struct tested tested =
        harness_test(MISTAKES, "--no-inspect", "--assignment", assignment_with(cases, ""));
    assert_verdict(tested, "wrong-answer");
    assert_contains(tested.finished.out, "In step 2 (dots): At 15×1×1 (M×N×K) it reads the scratch "
                                         "buffer same where that was never written before. No step "
                                         "writes 1 of its 1 floats, from same[0] on.");
    ck_assert_str_eq(case_text(tested, 1, "verdict"), "memory-error");
    assert_contains(case_text(tested, 1, "message"), "In step 1 (copy): ");
    assert_contains(case_text(tested, 1, "message"), "same[5], past the end of the scratch buffer");
}
END_TEST

START_TEST(a_host_function_in_launch_h_sees_the_kernels_macros)
{
    scratch_write("launch.h", "#define SCALE 1\n#if SCALE\nSGEMM_HOST {\n"
                              "    SGEMM_LAUNCH(NAME, (1), (SIDE), A, B, C);\n}\n"
                              "#else\nSGEMM_HOST { }\n#endif\n");
    const char *kernel = scratch_write(
        "kernel.cl", "#define SIDE 1\n#define NAME one\n"
                     "kernel void one(global float *A, global float *B, global float *C) {\n"
                     "    *C = SCALE * *A * *B;\n}\n");
    struct tested tested =
        harness_test(kernel, "--assignment", assignment_with(case_with("odd", "1x1x1", ""), ""));
    assert_verdict(tested, "passed");
}
END_TEST

void tests_add(TCase *tests)
{
    tcase_add_test(tests, a_plan_with_every_kind_of_step_passes_and_is_inspected);
    tcase_add_test(tests, each_mistake_in_a_host_function_is_a_launch_error);
    tcase_add_test(tests, inspection_names_the_line_the_step_and_the_buffer);
    tcase_add_test(tests, a_host_function_in_launch_h_sees_the_kernels_macros);
    tcase_add_test(tests, without_inspection_launches_find_the_step_and_the_buffer);
}
