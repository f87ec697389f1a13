/* The reference kernels, through the real harness. */
#include "harness/model/assignment.h"
#include "tests/support/support.h"

#include <glob.h>

#define RUNG_COUNT 10

/* Both take several steps along K. The first crosses a block's edge; the second has aligned rows.
 */
#define ODD_SHAPE "131x67x37"
#define ALIGNED_SHAPE "64x128x64"

static const cJSON *ladder_read(void)
{
    return test_json(test_read("reference/ladder/ladder.json"));
}

static const char *rung_text(int rung, const char *key)
{
    return json_text_at(ladder_read(), test_format("rungs.%d.%s", rung, key));
}

static void assert_passes_inspected(const char *kernel)
{
    const char *assignment = scratch_write(
        "assignment.json",
        "{\"format\": \"gemmgrade-assignment/1\", \"name\": \"ladder\","
        " \"limits\": {\"inspect_seconds\": 200}, \"cases\": ["
        "{\"name\": \"odd\", \"group\": \"odd\", \"shape\": \"" ODD_SHAPE "\","
        " \"points\": 1, \"inputs\": \"wide\", \"inspect\": true},"
        "{\"name\": \"aligned\", \"group\": \"odd\", \"shape\": \"" ALIGNED_SHAPE "\","
        " \"points\": 1, \"inspect\": true}]}");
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

START_TEST(every_rung_passes)
{
    assert_passes_inspected(test_format("reference/ladder/%s", rung_text(_i, "name")));
}
END_TEST

START_TEST(every_baseline_passes)
{
    assert_passes_inspected(_i ? "reference/baseline/gpu" : "reference/baseline/cpu");
}
END_TEST

START_TEST(the_list_names_every_folder_in_order)
{
    glob_t folders;
    ck_assert_int_eq(glob("reference/ladder/*/kernel.cl", 0, NULL, &folders), 0);
    ck_assert_uint_eq(folders.gl_pathc, RUNG_COUNT);
    ck_assert_int_eq(cJSON_GetArraySize(json_at(ladder_read(), "rungs")), RUNG_COUNT);
    for (int i = 0; i < RUNG_COUNT; i++) {
        const struct rung rung;
        ck_assert_str_eq(folders.gl_pathv[i],
                         test_format("reference/ladder/%s/kernel.cl", rung_text(i, "name")));
        ck_assert_uint_lt(strlen(rung_text(i, "title")), sizeof rung.title);
        ck_assert_uint_lt(strlen(rung_text(i, "idea")), sizeof rung.idea);
    }
    globfree(&folders);
}
END_TEST

void tests_add(TCase *tests)
{
    tcase_add_loop_test(tests, every_rung_passes, 0, RUNG_COUNT);
    tcase_add_loop_test(tests, every_baseline_passes, 0, 2);
    tcase_add_test(tests, the_list_names_every_folder_in_order);
}
