/* A test that a student is waiting for: work overlaps, and the verdicts stay the same. */
#include "tests/support/harness_run.h"

static struct tested hurried_test(const char *kernel, const char *assignment)
{
    ck_assert(g_setenv("GEMMGRADE_VIA_MAKE", "1", TRUE));
    return harness_test(kernel, "--assignment", assignment);
}

static const char *case_text(struct tested tested, int index, const char *key)
{
    return json_text_at(tested.result, test_format("cases.%d.%s", index, key));
}

START_TEST(a_late_inspection_fails_its_own_case_and_is_shown_at_once)
{
    const char *cases = test_format(
        "%s, %s, %s, %s", case_with("odd", "13x9x20", ", \"inspect\": true, \"hidden\": true"),
        case_with("odd", "9x9x20", ", \"inspect\": true, \"name\": \"seen\""),
        case_with("odd", "9x9x130", ", \"inspect\": true"), case_with("odd", "9x9x21", ""));
    struct tested tested =
        hurried_test("tests/kernels/races-between-tiles.cl", assignment_with(cases, ""));
    for (int i = 0; i < 3; i++)
        ck_assert_str_eq(case_text(tested, i, "verdict"), "race");
    ck_assert_str_eq(case_text(tested, 3, "verdict"), "passed");
    ck_assert_str_eq(json_text_at(tested.result, "findings.0.case"), "seen");
    const char *first = strstr(tested.finished.err, "First fault, at 9×9×");
    ck_assert_ptr_nonnull(first);
    assert_contains(first, "Data race");
    assert_lacks(first + 1, "First fault");
}
END_TEST

START_TEST(a_hidden_fault_is_not_announced)
{
    struct tested tested =
        hurried_test("tests/kernels/writes-zeros.cl",
                     assignment_with(case_with("odd", "7x3x3", ", \"hidden\": true"), ""));
    assert_verdict(tested, "wrong-answer");
    assert_lacks(tested.finished.err, "First fault");
}
END_TEST

/* The course grades on a GPU, so the CPU's speed is rough. Wide inputs are tried all the same. */
START_TEST(a_rough_timing_still_checks_the_range)
{
    const char *assignment = scratch_write(
        "assignment.json",
        test_format("{\"cases\": [%s, %s], \"course_gpu\": {\"name\": \"NVIDIA H100\"}, "
                    "\"limits\": {\"timing_seconds\": 5, \"timing_precision\": 0.0001}}",
                    case_with("timed", "8x8x64", ""), case_with("timed", "16x16x64", "")));
    struct tested tested = hurried_test("tests/kernels/fixed-point-rows.cl", assignment);
    ck_assert_str_eq(case_text(tested, 0, "verdict"), "passed");
    ck_assert_double_le(json_number_at(tested.result, "cases.0.repeats"), 5);
    ck_assert_str_eq(case_text(tested, 1, "verdict"), "wrong-answer");
    assert_contains(tested.finished.err, "First fault, at 16×16×64: C[");
}
END_TEST

void tests_add(TCase *tests)
{
    tcase_add_test(tests, a_late_inspection_fails_its_own_case_and_is_shown_at_once);
    tcase_add_test(tests, a_hidden_fault_is_not_announced);
    tcase_add_test(tests, a_rough_timing_still_checks_the_range);
}
