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
    tcase_add_test(tests, the_profile_speaks_of_threads);
    tcase_add_test(tests, assembly_is_left_for_the_gpu);
    tcase_add_test(tests, host_code_and_the_compiler_are_confined);
    tcase_add_test(tests, an_assignment_with_no_languages_takes_only_opencl);
    tcase_add_test(tests, grading_on_a_cpu_holds_back_what_needs_a_gpu);
    tcase_add_test(tests, a_cuda_course_hands_out_cuda);
}
