/* Which rungs a course can take, and the rules under which reference kernels are timed. */
#include "harness/model/ladder.h"
#include "harness/model/standing.h"
#include "tests/support/support.h"

#define BOTH "\"languages\": [\"opencl\", \"cuda\"]"

static struct assignment assignment;

static cJSON *course_json(const char *keys, const char *device)
{
    return cJSON_Parse(test_format(
        "{%s, \"cases\": [{\"group\": \"timed\", \"shape\": \"8x8x8\", \"points\": 1}],"
        " \"baselines\": [{\"device\": \"%s\", \"speeds\": [], \"rungs\": ["
        "{\"name\": \"low\", \"title\": \"Low\", \"gflops\": 10},"
        "{\"name\": \"high\", \"title\": \"High\", \"gflops\": 90, \"needs\": {\"language\":"
        " \"cuda\", \"steps\": 3, \"scratch_mib\": 100, \"gpus\": \"H100, H200\"}}]}]}",
        keys, device));
}

static void course_take(cJSON *json)
{
    struct error error;
    assert_ok(assignment_from_json(json, &assignment, &error), error);
    cJSON_Delete(json);
}

static const struct {
    const char *keys, *device;
    bool takes_it;
} courses[] = {
    {BOTH, "NVIDIA H100 80GB HBM3", true},
    {"\"languages\": [\"cuda\"]", "NVIDIA GH200 480GB", true},
    {BOTH ", \"limits\": {\"steps\": 3, \"scratch_mib\": 100}", "NVIDIA H100", true},
    {BOTH, "NVIDIA A100", false},
    {"\"name\": \"released\"", "NVIDIA H100", false},
    {BOTH ", \"limits\": {\"steps\": 2}", "NVIDIA H100", false},
    {BOTH ", \"limits\": {\"scratch_mib\": 99}", "NVIDIA H100", false},
};

START_TEST(a_student_is_sent_only_to_a_rung_that_the_course_can_take)
{
    static struct result result;
    course_take(course_json(courses[_i].keys, courses[_i].device));
    result_init(&result);
    result.verdict = VERDICT_PASSED;
    result.device.type = DEVICE_GPU;
    result.speed.gflops = 20;
    const struct ladder_standing standing =
        standing_find(&assignment, &result, &assignment.baselines[0]);
    ck_assert_str_eq(standing.reached->name, "low");
    ck_assert_int_eq(standing.next != NULL, courses[_i].takes_it);
    ck_assert_uint_eq(standing.ladder->rung_count, 1U + courses[_i].takes_it);
}
END_TEST

START_TEST(a_rung_in_cuda_needs_nvcc)
{
    course_take(course_json(BOTH, "NVIDIA H100"));
    const struct rung_setting setting = {&assignment, "NVIDIA H100", .times_cuda = false};
    const struct rung_lack low = rung_lack_in(&assignment.baselines[0].rungs[0], &setting);
    const struct rung_lack high = rung_lack_in(&assignment.baselines[0].rungs[1], &setting);
    ck_assert_str_eq(low.text, "");
    assert_contains(high.text, "nvcc");
}
END_TEST

START_TEST(needs_are_written_only_for_a_rung_that_has_some)
{
    course_take(course_json(BOTH, "NVIDIA H100"));
    cJSON *json = fields_write(baseline_fields, &assignment.baselines[0]);
    ck_assert(!cJSON_HasObjectItem(json_at(json, "rungs.0"), "needs"));
    ck_assert_str_eq(json_text_at(json, "rungs.1.needs.language"), "cuda");
    cJSON_Delete(json);
}
END_TEST

START_TEST(reference_kernels_are_not_held_to_the_students_limits)
{
    struct error error;
    cJSON *json = course_json(
        "\"languages\": [\"cuda\"], \"limits\": {\"steps\": 1, \"scratch_mib\": 9000}", "CPU");
    assert_ok(assignment_admit_references(json, &error), error);
    course_take(json);
    ck_assert(language_is_listed(&assignment.languages, LANGUAGE_OPENCL));
    ck_assert_int_eq(assignment.limits.steps, USUAL_STEPS);
    ck_assert_int_eq(assignment.limits.scratch_mib, 9000);
}
END_TEST

void tests_add(TCase *tests)
{
    tcase_add_loop_test(tests, a_student_is_sent_only_to_a_rung_that_the_course_can_take, 0,
                        COUNT_OF(courses));
    tcase_add_test(tests, a_rung_in_cuda_needs_nvcc);
    tcase_add_test(tests, needs_are_written_only_for_a_rung_that_has_some);
    tcase_add_test(tests, reference_kernels_are_not_held_to_the_students_limits);
}
