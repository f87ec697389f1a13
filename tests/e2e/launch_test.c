/* Declared and inferred launches, and files as students save them, through the real harness. */
#include "tests/support/sources.h"

#define ODD "19x21x5"
#define ALIGNED "32x64x16"
#define DECLARED "#define SGEMM_LOCAL 8, 8\n#define SGEMM_GLOBAL M, N\n"
#define HEAD(name)                                                                            \
    "__kernel void " name "(__global float *A, __global float *B, __global float *C, int M, " \
    "int N, int K) {\n"
#define IDS "int i = get_global_id(0), j = get_global_id(1);\n"
#define GUARD "if (i >= M || j >= N) return;\n"
#define LOOP "for (int k = 0; k < K; k++) sum += A[i * K + k] * B[k * N + j];\n"
#define PRODUCT "float sum = 0;\n" LOOP "C[i * N + j] = sum; }\n"
#define GUARDED(name) HEAD(name) IDS GUARD PRODUCT
#define UNGUARDED(name) HEAD(name) IDS PRODUCT

/* Tests the kernel on one shape or two. `settings` are members of the assignment, or NULL. */
static const cJSON *harness_run(const char *path, const char *shape, const char *second,
                                const char *settings)
{
    const char *assignment = scratch_write(
        "assignment.json",
        test_format(
            "{\"format\": \"gemmgrade-assignment/1\", %s \"limits\": {\"timing_seconds\": 0},"
            "\"cases\": [{\"name\": \"a\", \"group\": \"odd\", \"shape\": \"1x1x1\", \"points\": "
            "1}]}",
            settings ? settings : ""));
    struct finished run =
        test_run(HARNESS, "test", path, "--device", "cpu", "--assignment", assignment, "--json",
                 "-", "--shape", shape, second ? "--shape" : NULL, second);
    ck_assert_msg(run.status <= 1, "%s", run.err);
    return test_json(run.out);
}

static void assert_verdict(const cJSON *result, const char *verdict)
{
    ck_assert_msg(strcmp(json_text_at(result, "verdict"), verdict) == 0, "%s, not %s: %s",
                  json_text_at(result, "verdict"), verdict, json_text_at(result, "message"));
}

/* Every finding, as "kind file:line: summary". */
static const char *findings_of(const cJSON *result)
{
    const char *text = "";
    const cJSON *finding;
    cJSON_ArrayForEach (finding, json_at(result, "findings"))
        text = test_format("%s%s %s:%d: %s\n", text, json_text_at(finding, "kind"),
                           json_text_at(finding, "file"), (int)json_number_at(finding, "line"),
                           json_text_at(finding, "summary"));
    return text;
}

static const struct {
    const char *name, *shape;
    int trials_most;
} undeclared[] = {
    {"flat-blocks", ODD, 1},
    {"tile-56", "57x3x5", 1},
    {"vector-pointers", "32x64x32", 1},
    {"required-size", ODD, 6},
};

START_TEST(a_launch_is_inferred)
{
    const cJSON *result = harness_run(test_format(LAUNCH_KERNELS "%s.cl", undeclared[_i].name),
                                      undeclared[_i].shape, NULL, NULL);
    assert_verdict(result, "passed");
    ck_assert_str_eq(json_text_at(result, "launch.origin"), "inferred");
    ck_assert(json_number_at(result, "launch.trials") <= undeclared[_i].trials_most);
}
END_TEST

START_TEST(the_printed_lines_pin_the_inferred_launch)
{
    const char *path = LAUNCH_KERNELS "flat-tiles.cl";
    const cJSON *result = harness_run(path, ODD, NULL, NULL);
    scratch_write("launch.h", test_format("#define SGEMM_LOCAL %s\n#define SGEMM_GLOBAL %s\n",
                                          json_text_at(result, "launch.local"),
                                          json_text_at(result, "launch.global")));
    result = harness_run(scratch_write("kernel.cl", test_read(path)), ODD, NULL, NULL);
    assert_verdict(result, "passed");
    ck_assert_str_eq(json_text_at(result, "launch.origin"), "declared");
}
END_TEST

START_TEST(files_are_read_as_they_were_saved)
{
    scratch_write("launch.h",
                  "\xef\xbb\xbf#define SGEMM_LOCAL 8, 8 // \xed\x95\xa9\r\n#define out n");
    scratch_write("lib/grid.h", "#pragma once\r\n// \x95\x5c\r\n#define SGEMM_GLOBAL M, N\r\n");
    gsize size;
    const char *wide =
        test_keep(g_convert("#include \"launch.h\"\r\n#include \"lib/grid.h\"\r\n" GUARDED(
                                "sgemm") "#define i 1\r\n#define M 7",
                            -1, "UTF-16", "UTF-8", NULL, &size, NULL));
    const cJSON *result =
        harness_run(scratch_write_bytes("kernel.cl", wide, size), ODD, NULL, NULL);
    assert_verdict(result, "passed");
    ck_assert_str_eq(json_text_at(result, "launch.origin"), "declared");
}
END_TEST

static const struct {
    const char *kernel;
    const char *verdict, *finding;
    const char *settings, *second_shape;
} submissions[] = {
    {DECLARED "#define SGEMM_PAD 8, 8, 1\n" UNGUARDED("sgemm"), "passed", "",
     "\"allow_padding\": true,"},
    {DECLARED "#define SGEMM_PAD 8, 8, 1\n" UNGUARDED("sgemm"), "launch-error",
     "not allow SGEMM_PAD"},
    {DECLARED HEAD("sgemm") IDS GUARD "float sum = C[i * N + j];\n" LOOP "C[i * N + j] = sum; }",
     "passed", "", "\"c_starts\": \"zero\","},
    {"#define SGEMM_PER_SHAPE\n#if SGEMM_M % 8\n#define SGEMM_KERNEL any\n#else\n" DECLARED
     "#endif\n" GUARDED("any") UNGUARDED("sgemm"),
     "passed", "", NULL, ALIGNED},
    {DECLARED "#if M % 8\n#define SGEMM_KERNEL any\n#endif\n" GUARDED("any") UNGUARDED("sgemm"),
     "memory-error", "kernel.cl:3: Under #if, M is always 0"},
    {DECLARED "#define SGEMM_KERNEL M % 8 ? any : sgemm\n" GUARDED("sgemm"), "launch-error",
     "not an expression"},
    {"#define SGEMM_LOCAL (8, 8)\n" GUARDED("sgemm"), "build-error",
     "kernel.cl:1: error: write this list"},
    {"\n#define SGEMM_GLOBAL i, N\n" GUARDED("sgemm"), "build-error",
     "kernel.cl:2: error in SGEMM_GLOBAL"},
    {DECLARED "#include <math.h>\n" GUARDED("sgemm"), "build-error",
     "kernel.cl:3: error: this header"},
    {DECLARED GUARDED("matmul"), "launch-error", "The file has: matmul."},
    {DECLARED HEAD("sgemm") IDS GUARD "float sum;\nif (K > 9) sum = 0;\nC[i * N + j] = sum; }",
     "wrong-answer", "kernel.cl:7: warning: variable 'sum' is used uninitialized"},
    {DECLARED HEAD("sgemm") IDS "printf(\"\");\nC[i * N + j + 1] = 0; }", "memory-error",
     "past the end of C"},
    {DECLARED HEAD("sgemm") IDS "work_group_barrier(CLK_LOCAL_MEM_FENCE);\n" GUARD
                                "C[0] = C[0] * 0; }",
     "race", "C[0] at line 7"},
    {UNGUARDED("sgemm") GUARDED("pad"), "memory-error", "other kernels (pad)", NULL, "128x128x128"},
    {DECLARED HEAD("inner") "__local float t[1]; t[0] = 1; }\n" HEAD(
         "sgemm") "inner(A, B, C, M, N, K); }",
     "wrong-answer", "kernel.cl:6: This calls inner"},
};

START_TEST(a_submission_gets_its_verdict_and_its_finding)
{
    const cJSON *result = harness_run(scratch_write("kernel.cl", submissions[_i].kernel), ODD,
                                      submissions[_i].second_shape, submissions[_i].settings);
    assert_verdict(result, submissions[_i].verdict);
    assert_contains(findings_of(result), submissions[_i].finding);
}
END_TEST

/* C is one cell, as every work-item is inspected along all of the padded K. */
START_TEST(the_largest_padding_is_allowed)
{
    const char *kernel = "#define SGEMM_LOCAL 2, 1\n#define SGEMM_GLOBAL M, N\n#define SGEMM_PAD "
                         "2, 1, 4096\n" UNGUARDED("sgemm");
    assert_verdict(
        harness_run(scratch_write("kernel.cl", kernel), "1x1x5", NULL, "\"allow_padding\": true,"),
        "passed");
}
END_TEST

START_TEST(an_overrun_that_unrolling_hides_is_found_after_a_deep_case)
{
    const char *kernel = DECLARED HEAD("sgemm") IDS GUARD
        "float parts[4] = {A[0], B[0], A[i], B[j]};\n#pragma unroll\n"
        "for (int p = 0; p <= 4; p++) if (4 * j + p < N) C[i * N + 4 * j + p] = parts[p]; }";
    const cJSON *result = harness_run(scratch_write("kernel.cl", kernel), "8x4x128", ODD, NULL);
    ck_assert_str_eq(json_text_at(result, "cases.1.verdict"), "memory-error");
    assert_contains(findings_of(result), "outside a private array");
}
END_TEST

START_TEST(the_skeleton_draws_no_finding)
{
    const cJSON *result = harness_run("reference/skeleton.cl", ODD, NULL, NULL);
    assert_verdict(result, "passed");
    assert_lacks(findings_of(result), "skeleton.cl");
}
END_TEST

void tests_add(TCase *tests)
{
    tcase_add_loop_test(tests, a_launch_is_inferred, 0, COUNT_OF(undeclared));
    tcase_add_test(tests, the_printed_lines_pin_the_inferred_launch);
    tcase_add_test(tests, files_are_read_as_they_were_saved);
    tcase_add_loop_test(tests, a_submission_gets_its_verdict_and_its_finding, 0,
                        COUNT_OF(submissions));
    tcase_add_test(tests, the_largest_padding_is_allowed);
    tcase_add_test(tests, an_overrun_that_unrolling_hides_is_found_after_a_deep_case);
    tcase_add_test(tests, the_skeleton_draws_no_finding);
}
