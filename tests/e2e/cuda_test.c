/* CUDA from end to end, with g++, and with nvcc on a fake driver where nvcc is installed. This
 * takes a few of the files in tests/kernels/cuda; `make study-cuda` takes them all. */
#include "harness/supervisor/cuda_machine.h"
#include "tests/support/harness_run.h"

#include <stdlib.h>

#define FILES "tests/kernels/cuda/"
#define VERDICTS "tests/studies/cuda/verdicts"

static const char *const on_the_cpu[] = {"course-streams", "one-barrier", "stray-read",
                                         "column-major", "constants"};

START_TEST(a_file_gets_its_verdict_on_the_cpu)
{
    assert_exit(test_run(VERDICTS, HARNESS, "cpu", scratch_path("out"), on_the_cpu[_i]), 0);
}
END_TEST

/* The assembly keeps the CPU from inspecting it. */
START_TEST(nvcc_compiles_and_records_and_all_cases_share_the_sanitizer)
{
    char toolkit[PATH_SIZE], driver[PATH_SIZE];
    if (!cuda_toolkit_find(toolkit))
        test_skip("nvcc is not installed");
    ck_assert_ptr_nonnull(realpath(BUILD_FOLDER "/tests/fake/lib", driver));
    const char *harness = HARNESS;
    const char *file = scratch_write(
        "kernel.cu", test_format("#define __syncthreads() asm volatile(\"bar.sync 0;\")\n%s",
                                 test_read(FILES "pads-on-host.cu")));
    assert_exit(test_run("cp", "tests/fake/compute-sanitizer", scratch_path("")), 0);
    struct finished run =
        test_run("env", test_format("LD_LIBRARY_PATH=%s", driver),
                 test_format("PATH=%s:%s", scratch_path(""), getenv("PATH")), harness, "test", file,
                 "--device", "gpu", "--shape", "17x3x5", "--shape", "2x19x4", "--json", "-");
    assert_exit(run, 0);
    assert_contains(run.out, "Fake CUDA GPU");
    ck_assert(cJSON_IsTrue(cJSON_GetObjectItem(test_json(run.out), "inspected")));
    ck_assert_str_eq(test_run("sort", scratch_path("runs")).out, "memcheck\nracecheck\n");
}
END_TEST

START_TEST(a_race_in_one_of_the_files_own_arrays_is_found)
{
    const char *kernel = scratch_write(
        "kernel.cu", "__device__ float sums[1 << 20];\n"
                     "__global__ void add(const float *A, const float *B, float *C) {\n"
                     "    if (blockIdx.x == 0) sums[0] = A[0] * B[0];\n"
                     "    else C[0] = sums[0];\n}\n"
                     "void sgemm(const float *A, const float *B, float *C, int, int, int) {\n"
                     "    add<<<2, 1>>>(A, B, C);\n}\n");
    struct tested tested = harness_test(kernel, "--shape", "1x1x1");
    assert_verdict(tested, "race");
    assert_contains(tested.finished.out, "element 0 of sums");
}
END_TEST

START_TEST(the_cpu_gives_no_time_and_says_what_it_left)
{
    const char *assignment = scratch_write(
        "a.json",
        test_format("{\"languages\": [\"cuda\"], \"cases\": [%s, %s, %s]}",
                    case_with("correctness", "8x8x8", ""), case_with("timed", "9x9x9", ""),
                    case_with("timed", "4096x4096x4096", ", \"device\": \"any\"")));
    struct tested tested = harness_test("reference/skeleton.cu", "--assignment", assignment);
    assert_verdict(tested, "passed");
    ck_assert(cJSON_IsNull(cJSON_GetObjectItem(tested.result, "gflops")));
    assert_contains(tested.finished.out, "Left for the GPU: 4096×4096×4096.");
    assert_contains(tested.finished.out, "Points: 1 of 1.");
}
END_TEST

START_TEST(the_profile_speaks_of_threads)
{
    struct finished run = test_run(HARNESS, "profile", "reference/skeleton.cu", "--no-trial",
                                   "--shape", "1024x1024x256");
    assert_exit(run, 0);
    assert_contains(run.out, "neighbouring threads read different rows");
    assert_lacks(run.out, "work-");
}
END_TEST

static struct finished profile_of(const char *path)
{
    return test_run(HARNESS, "profile", path, "--no-trial", "--shape", "1024x1024x256", "--json",
                    "-");
}

/* A plain kernel's profile, with the sizes and B kept where the macros say. */
static struct finished profile_with(const char *macros)
{
    return profile_of(scratch_write(
        "kernel.cu",
        test_format(
            "%s\n__constant__ int depth;\n__device__ float copy[1024 * 256];\n"
            "__global__ void each(const float *A, const float *B, float *C, int N, int K) {\n"
            "    int j = blockIdx.x * 32 + threadIdx.x, i = blockIdx.y * 8 + threadIdx.y;\n"
            "    float sum = 0;\n"
            "    for (int k = 0; k < DEPTH; k++) sum += A[i * K + k] * RIGHT[k * N + j];\n"
            "    C[i * N + j] = sum;\n}\n"
            "void sgemm(const float *A, const float *B, float *C, int M, int N, int K) {\n"
            "    cudaMemcpyToSymbol(depth, &K, sizeof K);\n"
            "    each<<<dim3(N / 32, M / 8), dim3(32, 8)>>>(A, B, C, N, K);\n}\n",
            macros)));
}

START_TEST(the_files_own_variables_do_not_change_the_prediction)
{
    const cJSON *plain = test_json(profile_with("#define DEPTH K\n#define RIGHT B").out);
    const cJSON *other = test_json(profile_with("#define DEPTH depth\n#define RIGHT copy").out);
    ck_assert_double_eq_tol(json_number_at(other, "gflops") / json_number_at(plain, "gflops"), 1,
                            0.02);
}
END_TEST

START_TEST(a_first_block_that_is_unlike_the_rest_gives_no_prediction)
{
    assert_contains(profile_with("#define DEPTH (blockIdx.y ? K : 0)\n#define RIGHT B").out,
                    "does not show where the products are made");
    assert_contains(profile_of(FILES "constants.cu").out, "loops that the model cannot follow");
}
END_TEST

/* A laptop's cases may be too small to show this. */
START_TEST(a_stray_access_at_the_gpus_shape_gives_no_prediction)
{
    assert_contains(profile_with("#define DEPTH K + 1\n#define RIGHT B").out, "outside an array");
}
END_TEST

START_TEST(assembly_is_left_for_the_gpu)
{
    struct tested tested = harness_test(FILES "ptx.cu", "--shape", "4x4x4");
    assert_verdict(tested, "skipped");
    assert_exit(tested.finished, 3);
    assert_contains(tested.finished.out, "make submit");
}
END_TEST

START_TEST(host_code_and_the_compiler_are_confined)
{
    const char *secret = scratch_write("secret.txt", "1");
    const char *kernel = scratch_write(
        "s/kernel.cu", test_format("#include \"../secret.txt\"\n"
                                   "void sgemm(float *, float *, float *, int, int, int) {}\n"));
    assert_contains(harness_test(kernel, "--shape", "1x1x1").finished.out,
                    "must lie in the folder");
    scratch_write("s/kernel.cu",
                  test_format("void sgemm(float *, float *, float *, int, int, int) {\n"
                              "    if (!fopen(\"%s\", \"r\")) exit(1);\n}\n",
                              secret));
    struct tested tested = harness_test(kernel, "--shape", "1x1x1");
    if (cJSON_IsTrue(cJSON_GetObjectItem(tested.result, "confined")))
        assert_contains(tested.finished.out, "kernel.cu:2: The host code calls exit");
    else
        test_skip("this machine cannot confine");
}
END_TEST

START_TEST(an_assignment_with_no_languages_takes_only_opencl)
{
    const char *assignment = assignment_with(case_with("odd", "1x1x1", ""), "");
    scratch_write("s/kernel.cu", test_read("reference/skeleton.cu"));
    assert_verdict(harness_test(scratch_path("s"), "--assignment", assignment), "missing");
}
END_TEST

/* A CPU cannot time CUDA, so the student who could earn speed points gets no score, and not a low
 * one. */
START_TEST(grading_on_a_cpu_holds_back_what_needs_a_gpu)
{
    const char *assignment = scratch_write(
        "a.json", test_format("{\"languages\": [\"opencl\", \"cuda\"], \"limits\": "
                              "{\"timing_seconds\": 0}, \"cases\": [%s, %s], \"speed\": "
                              "{\"zero_at_gflops\": 1, \"full_at_gflops\": 2}}",
                              case_with("odd", "3x3x3", ""), case_with("timed", "8x8x8", "")));
    scratch_write("class/right.cu", test_read(FILES "tiled.cu"));
    scratch_write("class/broken/matmul.cu", test_read(FILES "syntax-error.cu"));
    struct finished run =
        test_run(GRADER, "grade", scratch_path("class"), "--out", scratch_path("run"),
                 "--assignment", assignment, "--device", "cpu", "--unconfined");
    assert_exit(run, 3);
    assert_contains(run.err, "right: CUDA is scored in full only on an NVIDIA GPU");
    assert_contains(test_run(GRADER, "show", scratch_path("run"), "broken").out, "'total' was not");
}
END_TEST

START_TEST(a_cuda_course_hands_out_cuda)
{
    const char *header = scratch_write("util.h", "#pragma once\r\n");
    assert_exit(
        test_run(GRADER, "init", scratch_path("c"), "--language", "cuda", "--header", header), 0);
    assert_contains(test_read(scratch_path("c/assignment.json")), "\"text\":\"#pragma once\\n\"");
    assert_exit(test_run(GRADER, "handout", "--assignment", scratch_path("c/assignment.json"),
                         "--out", scratch_path("h.tar.gz")),
                0);
    const char *names = test_run("tar", "tzf", scratch_path("h.tar.gz")).out;
    assert_contains(names, "submissions/mine/kernel.cu");
    assert_contains(names, "docs/cuda.md");
    assert_lacks(names, "kernel.cl");
}
END_TEST

void tests_add(TCase *tests)
{
    tcase_add_loop_test(tests, a_file_gets_its_verdict_on_the_cpu, 0, COUNT_OF(on_the_cpu));
    tcase_add_test(tests, nvcc_compiles_and_records_and_all_cases_share_the_sanitizer);
    tcase_add_test(tests, the_cpu_gives_no_time_and_says_what_it_left);
    tcase_add_test(tests, a_race_in_one_of_the_files_own_arrays_is_found);
    tcase_add_test(tests, the_profile_speaks_of_threads);
    tcase_add_test(tests, the_files_own_variables_do_not_change_the_prediction);
    tcase_add_test(tests, a_first_block_that_is_unlike_the_rest_gives_no_prediction);
    tcase_add_test(tests, a_stray_access_at_the_gpus_shape_gives_no_prediction);
    tcase_add_test(tests, assembly_is_left_for_the_gpu);
    tcase_add_test(tests, host_code_and_the_compiler_are_confined);
    tcase_add_test(tests, an_assignment_with_no_languages_takes_only_opencl);
    tcase_add_test(tests, grading_on_a_cpu_holds_back_what_needs_a_gpu);
    tcase_add_test(tests, a_cuda_course_hands_out_cuda);
}
