/* Which faults in other cases take a timed case's points. */
#include "harness/model/voiding.h"
#include "tests/support/harness_run.h"
#include "tests/support/scripted.h"

#define OWN_PROPORTIONS "\"voided_by\": \"own-proportions\""

/* The timed case is 4096³. */
static const struct {
    enum voided_by rule;
    struct shape faulty;
    enum verdict verdict;
    bool clean_scaled_down, is_voided, could_be_spared;
} rules[] = {
    {VOIDED_BY_ANY_PROPORTIONS, {128, 256, 128}, VERDICT_MEMORY_ERROR, true, true, false},
    {VOIDED_BY_ANY_PROPORTIONS, {128, 256, 128}, VERDICT_MEMORY_ERROR, false, true, false},
    {VOIDED_BY_OWN_PROPORTIONS, {128, 256, 128}, VERDICT_MEMORY_ERROR, true, false, false},
    {VOIDED_BY_OWN_PROPORTIONS, {128, 128, 256}, VERDICT_MEMORY_ERROR, false, true, true},
    {VOIDED_BY_OWN_PROPORTIONS, {384, 384, 384}, VERDICT_MEMORY_ERROR, true, true, false},
    {VOIDED_BY_OWN_PROPORTIONS, {128, 256, 128}, VERDICT_RACE, true, true, false},
    {VOIDED_BY_OWN_PROPORTIONS, {127, 127, 127}, VERDICT_MEMORY_ERROR, false, false, false},
    {VOIDED_BY_OWN_PROPORTIONS, {128, 256, 128}, VERDICT_WRONG_ANSWER, false, false, false},
};

START_TEST(only_a_stray_at_other_proportions_can_be_excused)
{
    static struct assignment assignment;
    static struct result result;
    const struct case_result *timed = &result.cases[1];
    assignment.speed.voided_by = rules[_i].rule;
    result.cases[0] = (struct case_result){.shape = rules[_i].faulty, .verdict = rules[_i].verdict};
    result.cases[1] = (struct case_result){.group = GROUP_TIMED,
                                           .shape = {4096, 4096, 4096},
                                           .verdict = VERDICT_PASSED,
                                           .clean_scaled_down = rules[_i].clean_scaled_down};
    result.case_count = 2;
    ck_assert_int_eq(speed_is_voided(&assignment, &result, timed), rules[_i].is_voided);
    ck_assert_int_eq(speed_could_be_spared(&assignment, &result, timed), rules[_i].could_be_spared);
}
END_TEST

/* Each kernel's product is right, and it reads past A where the condition holds. */
static const struct {
    const char *strays_if, *points;
} strays[] = {{"M != N", "Points: 1 of 2."}, {"true", "Points: 0 of 2."}};

START_TEST(a_timed_case_is_inspected_scaled_down)
{
    const char *assignment = scratch_write(
        "a.json",
        test_format("{\"limits\": {\"timing_seconds\": 0}, \"cases\": [%s, %s], \"speed\": "
                    "{\"zero_at_gflops\": 1e-5, \"full_at_gflops\": 2e-5, " OWN_PROPORTIONS "}}",
                    case_with("correctness", "128x256x128", ", \"inspect\": true"),
                    case_with("timed", "4x4x2048", "")));
    const char *kernel = scratch_write(
        "kernel.cl",
        test_format("#define SGEMM_LOCAL 2, 2\n#define SGEMM_GLOBAL N, M\n"
                    "__kernel void sgemm(__global volatile float *A, __global float *B,\n"
                    "                    __global float *C, int M, int N, int K) {\n"
                    "    int column = get_global_id(0), row = get_global_id(1);\n"
                    "    float sum = A[%s ? M * K : 0];\n"
                    "    sum = 0;\n"
                    "    for (int k = 0; k < K; k++) sum += A[row * K + k] * B[k * N + column];\n"
                    "    C[row * N + column] = sum;\n}\n",
                    strays[_i].strays_if));
    struct tested tested = harness_test(kernel, "--assignment", assignment);
    assert_verdict(tested, "memory-error");
    assert_contains(tested.finished.out, strays[_i].points);
}
END_TEST

/* The edited case strays when measured alone, where no timed case can be inspected beside it. */
START_TEST(a_stray_in_an_edited_case_has_all_cases_measured_together)
{
    g_autoptr(GString) text = g_string_new(class_assignment(""));
    struct result result;
    machine_make();
    ck_assert(g_string_replace(text, "\"curve\"", OWN_PROPORTIONS ", \"curve\"", 1));
    succeeded(grader("grade", scratch_path("class"), "--out", scratch_path("run"), "--assignment",
                     scratch_write("a.json", text->str)));
    class_result(&(struct classmate_result){"a", 50, "aligned", VERDICT_MEMORY_ERROR}, &result);
    result.cases[3].clean_scaled_down = true;
    run_gives_result("a", 3, &result);
    result.case_count = 1;
    run_gives_result("a", 2, &result);
    ck_assert(g_string_replace(text, "128x128x128", "128x256x128", 1));
    scratch_write("run/assignment.json", text->str);
    succeeded(grader("grade", "--out", scratch_path("run")));
    ck_assert_int_eq(runs_of("a"), 3);
    const char *shown = succeeded(grader("show", scratch_path("run"), "a")).out;
    assert_contains(shown, "voids all speed points but those of timed");
    assert_contains(shown, "+ 20 timed = 50");
}
END_TEST

void tests_add(TCase *tests)
{
    tcase_add_loop_test(tests, only_a_stray_at_other_proportions_can_be_excused, 0,
                        COUNT_OF(rules));
    tcase_add_loop_test(tests, a_timed_case_is_inspected_scaled_down, 0, COUNT_OF(strays));
    tcase_add_test(tests, a_stray_in_an_edited_case_has_all_cases_measured_together);
}
