/* The profile, through the real harness, Oclgrind and recorder. */
#include "tests/support/harness_run.h"
#include "tests/support/web.h"

#define SQUARE "--shape", "4096x4096x4096"
#define OPENING                                                                      \
    "#define SGEMM_LOCAL 32, 8\n#define SGEMM_GLOBAL N, M\n"                         \
    "__kernel void sgemm(__global float *A, __global float *B, __global float *C,\n" \
    "                    int M, int N, int K) {\n"                                   \
    "    int j = get_global_id(0), i = get_global_id(1);\n"                          \
    "    float sum = 0;\n"

static const cJSON *profile_of(const char *path)
{
    return test_json(test_run(HARNESS, "profile", path, SQUARE, "--no-trial", "--json", "-").out);
}

START_TEST(a_passing_report_ends_with_the_prediction_and_one_change)
{
    const char *path = scratch_write(
        "a.json",
        "{\"course_gpu\": {\"name\": \"Tesla T4\"},"
        " \"speed\": {\"zero_at_gflops\": 10, \"full_at_gflops\": 1000}, \"cases\": ["
        "{\"group\": \"correctness\", \"shape\": \"128x128x128\", \"points\": 1},"
        "{\"group\": \"timed\", \"shape\": \"2048x2048x2048\", \"points\": 8, \"device\": \"gpu\"},"
        "{\"group\": \"timed\", \"shape\": \"777x777x777\", \"points\": 2, \"device\": \"gpu\","
        " \"hidden\": true}]}");
    struct tested tested = harness_test("reference/skeleton.cl", "--assignment", path);
    assert_verdict(tested, "passed");
    assert_contains(tested.finished.out, "Predicted on the course's NVIDIA T4");
    assert_contains(tested.finished.out, "of 10 points.\nThat GPU's model is from its data sheet");
    assert_contains(tested.finished.out, "reading A fetches 16 cache lines where 1 would do");
    ck_assert(g_str_has_suffix(tested.finished.out, "times as fast.\n"));
    ck_assert_str_eq(json_text_at(tested.result, "profile.advice.0.kind"), "uncoalesced");
    assert_contains(json_text_at(tested.result, "profile.advice.0.source"), "sum += A[");
    ck_assert_int_eq(cJSON_GetArraySize(json_at(tested.result, "profile.shapes")), 1);
}
END_TEST

/* Each way of writing the loop over K is cut short, and still counted in full. */
static const char *const loops[] = {
    /* The optimiser makes these indexes with functions that Oclgrind lacks. */
    "for (uint k = 0; k < K; k++) sum += A[i < j ? j - i : i - j] * B[k > j ? k - j : 0];",
    "for (int k = 0; k < K; k++) if (A[i * K + k] != 0) sum += A[i * K + k] * B[k * N + j];",
    "for (int k = K - 1; k >= 0; k--) sum += A[i * K + k] * B[k * N + j];",
    "__global float *a = A + i * K, *end = a + K, *b = B + j;"
    "do { sum += *a++ * *b; b += N; } while (a != end);",
    "int k = 0; for (; k + 7 <= K; k += 7) for (int d = 0; d < 7; d++)"
    "    sum += A[i * K + k + d] * B[(k + d) * N + j];"
    "for (; k < K; k++) sum += A[i * K + k] * B[k * N + j];",
    "__local float tile[2][8][32];"
    "for (size_t t = 0, side = 0;; t += 16, side = 1 - side) { if (t >= K) break;"
    "    tile[side][i % 8][j % 32] = A[i * K + t + j % 16]; barrier(CLK_LOCAL_MEM_FENCE);"
    "    for (int k = 0; k < 16; k++) sum += tile[side][i % 8][k] * B[(t + k) * N + j]; }",
};

START_TEST(skipped_trips_are_counted)
{
    const cJSON *profile = profile_of(
        scratch_write("kernel.cl", test_format(OPENING "%s\nC[i * N + j] = sum;\n}\n", loops[_i])));
    ck_assert_str_eq(json_text_at(profile, "reason"), "");
    ck_assert_double_eq_tol(json_number_at(profile, "shapes.0.workload.fmas"), 4096, 1);
}
END_TEST

static const struct {
    const char *body, *reason;
} unfollowed[] = {
    {"#ifdef __NV_CL_C_VERSION\nasm(\"membar.gl;\");\n#endif\n", "assembly"},
    {"while (A[0] < 2) sum += A[i] * B[j];", "runs too long"},
    {"sum = A[i] * B[-1 - j];", "outside an array"},
    {"sum = A[i] * B[j];", "where the products are made"},
};

START_TEST(a_kernel_that_cannot_be_followed_gets_the_reason)
{
    const char *path = scratch_write(
        "kernel.cl", test_format(OPENING "%s\nC[i * N + j] = sum;\n}\n", unfollowed[_i].body));
    struct finished finished = test_run(HARNESS, "profile", path, SQUARE, "--no-trial");
    assert_exit(finished, 1);
    assert_contains(finished.out, "No prediction for the GPU");
    assert_contains(finished.out, unfollowed[_i].reason);
}
END_TEST

/* A laptop's cases are too small to show this. */
START_TEST(a_plan_that_fails_at_one_of_the_gpus_shapes_gets_no_prediction)
{
    const char *path = scratch_write(
        "kernel.cl", OPENING
        "for (int k = 0; k < K; k++) sum += A[k] * B[k];\nC[0] = sum; }\n"
        "SGEMM_HOST { if (K < 4096) SGEMM_LAUNCH(sgemm, (N, M), (32, 8), A, B, C, M, N, K); }");
    struct finished finished = test_run(HARNESS, "profile", path, "--no-trial");
    assert_exit(finished, 1);
    assert_contains(
        finished.out,
        "would fail there. The host function launches nothing at 4096×4096×4096 (M×N×K).\n");
}
END_TEST

START_TEST(a_kernel_right_only_on_aligned_shapes_is_profiled_there)
{
    const char *path =
        scratch_write("kernel.cl", OPENING
                      "if (i >= M || j >= N) return;\n"
                      "for (int k = 0; k < K / 2 * 2; k++) sum += A[i * K + k] * B[k * N + j];\n"
                      "C[i * N + j] = sum;\n}\n");
    const char *json = scratch_path("profile.json");
    struct finished finished =
        test_run(HARNESS, "profile", path, "--device", "cpu", "--json", json);
    assert_exit(finished, 0);
    assert_contains(finished.out, "on the aligned shapes");
    assert_contains(finished.out, "reads B: 1 cache line for each request");
    assert_contains(finished.out, "No access wastes much");
    assert_lacks(finished.out, "…");
    const cJSON *profile = test_json(test_read(json));
    ck_assert_str_eq(json_text_at(profile, "format"), "gemmgrade-profile/1");
    ck_assert_int_eq(cJSON_GetArraySize(json_at(profile, "shapes")), 2);
}
END_TEST

/* Two rows of the study, with their GFLOP/s on an H100. */
static const struct {
    const char *macros, *kernel, *advice;
    double measured;
} extremes[] = {
    {"T=32 W=4", "copied", "idle-lanes", 2287},
    {"BM=256 BN=128 BK=8 TM=16 TN=16 LANES=8 PAD=4 SETS=1", "pipelined", "spill", 465},
};

START_TEST(the_range_holds_for_group_copies_and_for_sums_that_all_spill)
{
    const char *text =
        test_read(test_format("tests/studies/profile/kernels/%s.cl", extremes[_i].kernel));
    g_auto(GStrv) macros = g_strsplit(extremes[_i].macros, " ", -1);
    for (char **macro = macros; *macro; macro++)
        text = test_format("#define %s\n%s", g_strdelimit(*macro, "=", ' '), text);
    const cJSON *profile = profile_of(scratch_write("kernel.cl", text));
    ck_assert_double_lt(json_number_at(profile, "gflops_low"), extremes[_i].measured);
    ck_assert_double_gt(json_number_at(profile, "gflops_high"), extremes[_i].measured);
    ck_assert_str_eq(json_text_at(profile, "advice.0.kind"), extremes[_i].advice);
}
END_TEST

/* Kernels for which the usual cure is already in place, or would break them. */
static const struct {
    const char *body, *remedy;
} unusual[] = {
    {"for (int k = 0; k < K; k++) sum += A[i * K + k] * B[j * K + k];", "not a transposed copy"},
    {"__local float tile[32][32] __attribute__((aligned(16)));"
     "for (int t = 0; t < K; t += 32) {"
     "    for (int r = i % 8; r < 32; r += 8) tile[j % 32][r] = A[(i + r) % M * K + t + j % 32];"
     "    barrier(CLK_LOCAL_MEM_FENCE);\n"
     "    for (int k = 0; k < 8; k++) { float4 v = ((__local float4 *)tile[i % 8])[k];"
     "        sum += v.x * v.y; sum += v.y * v.z; sum += v.z * v.w; sum += v.w * v.x; }"
     "    barrier(CLK_LOCAL_MEM_FENCE); }",
     "rows of tile four floats longer"},
    {"float row[4096]; for (int k = 0; k < K; k++) row[k] = A[i * K + k];"
     "for (int k = 0; k < K; k++) sum += row[K - 1 - k] * B[k * N + j];",
     "counters of short loops"},
};

START_TEST(the_cure_fits_the_rest_of_the_kernel)
{
    const cJSON *profile = profile_of(scratch_write(
        "kernel.cl", test_format(OPENING "%s\nC[i * N + j] = sum;\n}\n", unusual[_i].body)));
    assert_contains(json_text_at(profile, "advice.0.remedy"), unusual[_i].remedy);
}
END_TEST

/* Swapping the dimensions would only move the waste from its writes to its reads. */
START_TEST(a_launch_that_only_transposes_is_told_to_use_a_tile)
{
    const char *path = scratch_write(
        "kernel.cl",
        "__kernel void turn(__global float *A, __global float *turned, int M, int K) {\n"
        "    int k = get_global_id(0), i = get_global_id(1);\n"
        "    turned[k * M + i] = A[i * K + k];\n"
        "}\n"
        "__kernel void dot(__global float *turned, __global float *B, __global float *C,\n"
        "                  int M, int N, int K) {\n"
        "    int j = get_global_id(0), i = get_global_id(1);\n"
        "    float sum = 0;\n"
        "    for (int k = 0; k < K; k++) sum += turned[k * M + i] * B[k * N + j];\n"
        "    C[i * N + j] = sum;\n"
        "}\n"
        "SGEMM_HOST {\n"
        "    sgemm_buffer turned = SGEMM_SCRATCH(K * M);\n"
        "    SGEMM_LAUNCH(turn, (K, M), (32, 8), A, turned, M, K);\n"
        "    SGEMM_LAUNCH(dot, (N, M), (32, 8), turned, B, C, M, N, K);\n"
        "}\n");
    struct finished finished =
        test_run(HARNESS, "profile", path, "--shape", "4096x32x4096", "--no-trial");
    assert_exit(finished, 0);
    assert_contains(finished.out, "Transpose through a tile in local memory");
}
END_TEST

START_TEST(each_step_of_a_plan_has_its_share)
{
    const char *path = scratch_write(
        "kernel.cl",
        "__kernel void add(__global float *A, __global float *B, __global float *C, int N, int K,\n"
        "                  int from, int to) {\n"
        "    int j = get_global_id(0), i = get_global_id(1);\n"
        "    float sum = 0;\n"
        "    for (int k = from; k < to; k++) sum += A[i * K + k] * B[k * N + j];\n"
        "    C[i * N + j] += sum;\n"
        "}\n"
        "SGEMM_HOST {\n"
        "    SGEMM_FILL(C, M * N, 0.0f);\n"
        "    SGEMM_LAUNCH(add, (N, M), (32, 8), A, B, C, N, K, 0, K / 4);\n"
        "    SGEMM_LAUNCH(add, (N, M), (32, 8), A, B, C, N, K, K / 4, K);\n"
        "}\n");
    struct finished finished = test_run(HARNESS, "profile", path, SQUARE, "--no-trial");
    assert_exit(finished, 0);
    assert_contains(finished.out, "in step 2 (add):");
    assert_lacks(finished.out, "in step 3");
    ck_assert_msg(
        g_regex_match_simple(" 0\\.\\d%  step 1 \\(a fill\\)\n +2[456]\\.\\d%  step 2 \\(add\\)\n"
                             " +7[345]\\.\\d%  step 3",
                             finished.out, 0, 0),
        "%s", finished.out);
}
END_TEST

/* The device here stands in for the course's, and the kernel's launch is inferred. */
START_TEST(on_the_courses_device_the_measured_speed_stands_in)
{
    const cJSON *devices = test_json(test_run(HARNESS, "devices", "--json").out);
    const char *name = json_text_at(devices, "devices.0.name"), *json = scratch_path("p.json");
    const char *assignment =
        scratch_write("a.json", test_format("{\"course_gpu\": {\"name\": \"%s\"}, \"cases\": [%s],"
                                            " \"limits\": {\"timing_seconds\": 0}}",
                                            name, case_with("timed", "64x64x64", "")));
    const char *kernel =
        scratch_write("kernel.cl", strstr(test_read("reference/skeleton.cl"), "__kernel"));
    struct finished finished = test_run(HARNESS, "profile", kernel, "--device", "0", "--assignment",
                                        assignment, "--json", json);
    assert_exit(finished, 0);
    const cJSON *profile = test_json(test_read(json));
    /* On a very busy machine the trial runs out of time, and must then say so. */
    bool measured = cJSON_IsTrue(json_at(profile, "measured"));
    assert_contains(finished.out,
                    measured ? test_format("Measured on the course's %s: ", name) : "no time left");
    ck_assert(measured == !strstr(finished.out, "Predicted"));
    assert_contains(finished.out, "That should be");
}
END_TEST

START_TEST(a_folder_with_no_kernel_gets_the_reason)
{
    struct finished finished = test_run(HARNESS, "profile", scratch_path(""));
    assert_exit(finished, 1);
    assert_contains(finished.out, "there is no kernel.cl");
    assert_contains(finished.out, "No prediction for the GPU: there is no usable kernel.");
}
END_TEST

static void assert_the_model_agrees_with_a_sample_of_the_h100s_speeds(void)
{
    struct finished finished =
        test_run("sh", "tests/studies/profile/study", "check", BUILD_FOLDER, "1", "32");
    assert_exit(finished, 0);
}

/* The device is busy for longer than a profile may take. The study has a lock of its own, and fills
 * the wait. */
START_TEST(waiting_for_a_busy_device_costs_the_profile_none_of_its_time)
{
    const char *script = "export GEMMGRADE_LOCK_DIR=\"$1\"; \"$0\" doctor > /dev/null;"
                         "for lock in \"$1\"/gemm*; do flock \"$lock\" sleep 10 & done; sleep 0.3;"
                         "start=$(date +%s);"
                         "\"$0\" profile reference/skeleton.cl --device cpu --shape 512x512x512 &&"
                         "[ $(($(date +%s) - start)) -ge 9 ]";
    const char *const words[] = {"sh", "-c", script, HARNESS, scratch_path(""), NULL};
    GPid waiting = background_start(words, scratch_path("log"));
    assert_the_model_agrees_with_a_sample_of_the_h100s_speeds();
    int status = background_stop(waiting, 0);
    const char *log = test_read(scratch_path("log"));
    ck_assert_msg(status == 0, "%.3000s", log);
    assert_contains(log, "Predicted on");
    assert_lacks(log, "would earn"); /* at a shape that is not the course's */
}
END_TEST

START_TEST(without_oclgrind_one_line_says_what_to_install)
{
    struct finished finished =
        test_run("env", "PATH=/nowhere", HARNESS, "profile", "reference/skeleton.cl", "--no-trial");
    assert_exit(finished, 3);
    assert_contains(finished.out, "sudo apt install oclgrind");
}
END_TEST

void tests_add(TCase *tests)
{
    tcase_add_test(tests, a_passing_report_ends_with_the_prediction_and_one_change);
    tcase_add_loop_test(tests, skipped_trips_are_counted, 0, COUNT_OF(loops));
    tcase_add_loop_test(tests, a_kernel_that_cannot_be_followed_gets_the_reason, 0,
                        COUNT_OF(unfollowed));
    tcase_add_test(tests, a_plan_that_fails_at_one_of_the_gpus_shapes_gets_no_prediction);
    tcase_add_test(tests, a_kernel_right_only_on_aligned_shapes_is_profiled_there);
    tcase_add_loop_test(tests, the_range_holds_for_group_copies_and_for_sums_that_all_spill, 0,
                        COUNT_OF(extremes));
    tcase_add_loop_test(tests, the_cure_fits_the_rest_of_the_kernel, 0, COUNT_OF(unusual));
    tcase_add_test(tests, a_launch_that_only_transposes_is_told_to_use_a_tile);
    tcase_add_test(tests, each_step_of_a_plan_has_its_share);
    tcase_add_test(tests, waiting_for_a_busy_device_costs_the_profile_none_of_its_time);
    tcase_add_test(tests, without_oclgrind_one_line_says_what_to_install);
    tcase_add_test(tests, on_the_courses_device_the_measured_speed_stands_in);
    tcase_add_test(tests, a_folder_with_no_kernel_gets_the_reason);
}
