/* A failure is not inspected again where that could change no point, and is everywhere else. */
#include "tests/support/harness_run.h"

/* Wrong unless K is 9. It reads past A if K is 9, 11, 15 or 256, and at 15 that spoils the sum. */
static const char kernel[] =
    "#define SGEMM_LOCAL 2, 2\n#define SGEMM_GLOBAL N, M\n"
    "kernel void sgemm(global float *A, global float *B, global float *C, int M, int N, int K) {\n"
    "    int column = get_global_id(0), row = get_global_id(1);\n"
    "    if (row >= M || column >= N) return;\n"
    "    volatile float stray = A[K == 9 || K == 11 || K == 15 || K == 256 ? M * K : 0];\n"
    "    float sum = K == 15 ? stray : K != 9;\n"
    "    for (int k = 0; k < K; k++) sum += A[row * K + k] * B[k * N + column];\n"
    "    C[row * N + column] = sum;\n"
    "}\n";

static const struct {
    const char *shape, *more, *verdict, *inspection;
} cases[] = {
    {"2x2x10", "", "wrong-answer", "done"},
    {"2x2x12", "", "wrong-answer", "none"},
    {"2x2x11", ", \"inspect\": true", "memory-error", "done"},
    {"2x2x14", "", "wrong-answer", "done"},
    {"2x2x15", "", "memory-error", "done"},
    {"4x2x15", ", \"inspect\": true", "memory-error", "none"},
    {"2x2x9", ", \"inspect\": true", "memory-error", "done"},
    {"128x128x128", "", "wrong-answer", "done"},
    {"128x128x256", "", "memory-error", "done"},
    {"2x2x13", ", \"hidden\": true", "wrong-answer", "done"},
};

START_TEST(only_a_failure_that_cannot_change_the_points_shares_an_inspection)
{
    const char *listed = "";
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        listed = test_format("%s%s%s", listed, i > 0 ? "," : "",
                             case_with("odd", cases[i].shape, cases[i].more));
    struct tested tested = harness_test(scratch_write("kernel.cl", kernel), "--assignment",
                                        assignment_with(listed, ""));
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const cJSON *judged = json_at(tested.result, test_format("cases.%zu", i));
        ck_assert_str_eq(json_text_at(judged, "verdict"), cases[i].verdict);
        ck_assert_str_eq(json_text_at(judged, "inspection"), cases[i].inspection);
    }
    assert_contains(json_text_at(tested.result, "cases.5.message"), "like that found in the case");
}
END_TEST

void tests_add(TCase *tests)
{
    tcase_add_test(tests, only_a_failure_that_cannot_change_the_points_shares_an_inspection);
}
