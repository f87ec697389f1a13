/* The reference kernels, through the real harness. */
#include "grader/base/builtin.h"
#include "harness/model/ladder.h"
#include "harness/supervisor/cuda_machine.h"
#include "tests/support/support.h"

#include <glob.h>

/* Both take several steps along K. The first crosses a block's edge; the second has aligned rows.
 */
#define ODD_SHAPE "131x67x37"
#define ALIGNED_SHAPE "64x128x64"

static struct ladder ladder;

static const char *rung_file(const struct rung *rung)
{
    return test_format(LADDER_FOLDER "/%s/%s", rung->name,
                       languages[rung->needs.language].kernel_file);
}

/* `more` is any further cases, each after a comma. */
static void assert_passes_inspected(const char *kernel, const char *more)
{
    const char *assignment = scratch_write(
        "assignment.json",
        test_format("{\"format\": \"gemmgrade-assignment/1\", \"name\": \"ladder\","
                    " \"limits\": {\"inspect_seconds\": 200}, \"cases\": ["
                    "{\"name\": \"odd\", \"group\": \"odd\", \"shape\": \"" ODD_SHAPE "\","
                    " \"points\": 1, \"inputs\": \"wide\", \"inspect\": true},"
                    "{\"name\": \"aligned\", \"group\": \"odd\", \"shape\": \"" ALIGNED_SHAPE "\","
                    " \"points\": 1, \"inspect\": true}%s]}",
                    more));
    const struct finished run = test_run(HARNESS, "test", kernel, "--device", "cpu", "--assignment",
                                         assignment, "--json", "-");
    assert_exit(run, 0);
    const cJSON *result = test_json(run.out);
    ck_assert_str_eq(json_text_at(result, "verdict"), "passed");
    ck_assert_str_eq(json_text_at(result, "launch.origin"), "declared");
    ck_assert_str_eq(json_text_at(result, "cases.0.inspection"), "done");
    ck_assert_str_eq(json_text_at(result, "cases.1.inspection"), "done");
    /* Not even a warning, such as that the course's GPU could not launch it. Code for one
     * kind of device may only be noted as such. */
    const cJSON *finding;
    cJSON_ArrayForEach (finding, json_at(result, "findings"))
        ck_assert_msg(strstr(json_text_at(finding, "summary"), "only one side of this test"),
                      "%.3000s", run.out);
}

/* Only a Hopper GPU can run the rung in CUDA, but nvcc needs none to build it. */
static void assert_builds_for_hopper(const char *kernel)
{
    char toolkit[PATH_SIZE];
    if (!cuda_toolkit_find(toolkit))
        test_skip("nvcc is not installed");
    const struct finished run =
        test_run(test_format("%s/bin/nvcc", toolkit), "-std=c++17", "-gencode",
                 "arch=compute_90a,code=sm_90a", "-Werror=all-warnings", "-c", "-o",
                 scratch_path("kernel.o"), kernel);
    assert_exit(run, 0);
}

START_TEST(every_rung_passes)
{
    const struct rung *rung = &ladder.rungs[_i];
    if (rung->needs.language == LANGUAGE_CUDA)
        assert_builds_for_hopper(rung_file(rung));
    else
        assert_passes_inspected(rung_file(rung), "");
}
END_TEST

START_TEST(every_baseline_passes)
{
    if (_i)
        assert_passes_inspected("reference/baseline/gpu", "");
    else /* With several slabs, and several strips of rows in each group. */
        assert_passes_inspected(
            "reference/baseline/cpu",
            ", {\"group\": \"odd\", \"shape\": \"1031x147x1537\", \"points\": 1}");
}
END_TEST

START_TEST(the_list_names_every_kernel_in_order)
{
    glob_t kernels;
    ck_assert_int_eq(glob(LADDER_FOLDER "/*/*", 0, NULL, &kernels), 0);
    ck_assert_uint_eq(kernels.gl_pathc, ladder.count);
    for (size_t i = 0; i < ladder.count; i++)
        ck_assert_str_eq(kernels.gl_pathv[i], rung_file(&ladder.rungs[i]));
    globfree(&kernels);
}
END_TEST

void tests_add(TCase *tests)
{
    /* If the list cannot be read it stays empty, and the last test fails. */
    struct error error;
    cJSON *json = cJSON_Parse(builtin_find(LADDER_FILE)->data);
    if (!ladder_from_json(json, &ladder, &error))
        ladder.count = 0;
    cJSON_Delete(json);
    tcase_add_loop_test(tests, every_rung_passes, 0, (int)ladder.count);
    tcase_add_loop_test(tests, every_baseline_passes, 0, 2);
    tcase_add_test(tests, the_list_names_every_kernel_in_order);
}
