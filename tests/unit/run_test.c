/* The decisions of a run that need no process: devices, drift, and editing a baseline in. */
#include "grader/measure/calibrate.h"
#include "grader/measure/drift.h"
#include "grader/measure/order.h"
#include "tests/support/class.h"

static const char *devices_chosen(const char *wanted, const char *model)
{
    static const struct device_list all = {{{"Some CPU", DEVICE_CPU, "1", 0},
                                            {"Big GPU", DEVICE_GPU, "1", 1},
                                            {"Small GPU", DEVICE_GPU, "1", 2},
                                            {"Big GPU", DEVICE_GPU, "1", 3}},
                                           4};
    struct machine_request request = {0};
    text_copy(request.device, sizeof request.device, wanted);
    text_copy(request.model, sizeof request.model, model);
    struct device_list chosen;
    struct error error;
    assert_ok(machine_choose(&request, &all, &chosen, &error), error);
    const char *indices = "";
    for (size_t i = 0; i < chosen.count; i++)
        indices = test_format("%s%d", indices, chosen.devices[i].index);
    return indices;
}

START_TEST(every_gpu_of_one_model_is_chosen)
{
    ck_assert_str_eq(devices_chosen("", ""), "13");
    ck_assert_str_eq(devices_chosen("3", ""), "3");
    ck_assert_str_eq(devices_chosen("", "Some CPU"), "0");
    ck_assert_str_eq(devices_chosen("gpu", "Small GPU"), "2");
    ck_assert_str_eq(devices_chosen("gpu", "Some CPU"), "13");
}
END_TEST

/* Each digit stands for a source of that size. */
static const char *order_of(const char *sizes)
{
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(struct sized_work));
    for (char *size = test_keep(g_strdup(sizes)); *size; size++)
        g_array_append_vals(all, &(struct sized_work){size, (size_t)*size}, 1);
    GQueue queue = G_QUEUE_INIT;
    order_into_queue(all, &queue);
    const char *order = "";
    while (queue.length > 0)
        order = test_format("%s%c", order, *(const char *)g_queue_pop_head(&queue));
    return order;
}

START_TEST(long_and_short_sources_take_turns)
{
    ck_assert_str_eq(order_of(""), "");
    ck_assert_str_eq(order_of("7"), "7");
    ck_assert_str_eq(order_of("123456"), "612534");
    ck_assert_str_eq(order_of("59192"), "91295");
}
END_TEST

static const struct {
    int places, running;
    guint waiting;
    int started;
} waves[] = {
    {24, 0, 60, 24}, {24, 19, 30, 0}, {24, 18, 30, 6}, {24, 22, 2, 2},
    {24, 22, 3, 0},  {23, 24, 5, 0},  {1, 0, 9, 1},    {7, 6, 9, 1},
};

START_TEST(kernels_start_in_waves_while_many_wait)
{
    ck_assert_int_eq(order_wave(waves[_i].places, waves[_i].running, waves[_i].waiting),
                     waves[_i].started);
}
END_TEST

START_TEST(drift_is_more_than_the_device_usually_moves)
{
    ck_assert_int_eq(drift_between(100, 95, DEVICE_GPU), DRIFT_SLOWER);
    ck_assert_int_eq(drift_between(100, 105, DEVICE_GPU), DRIFT_FASTER);
    ck_assert_int_eq(drift_between(100, 98, DEVICE_GPU), DRIFT_NONE);
    ck_assert_int_eq(drift_between(100, 90, DEVICE_CPU), DRIFT_NONE);
    ck_assert_int_eq(drift_between(100, 70, DEVICE_CPU), DRIFT_SLOWER);
}
END_TEST

#define CASES "\"cases\":[{\"group\":\"timed\",\"shape\":\"8x8x8\",\"points\":1.50}]"
#define SPEEDS "\"speeds\":[{\"shape\":\"8x8x8\",\"gflops\":1}]"
#define OTHER "{\"device\":\"Other\"," SPEEDS "}"

/* What comes before and after the baseline, and what stands in its place now. */
static const struct {
    const char *before, *old, *after;
    size_t count;
} edits[] = {
    {"{\"title\":\"\\\"baselines\\\": [ }\", " CASES, "", " }\n", 1},
    {"\xef\xbb\xbf{\r\n\t\"baselines\" : [", " ", "],\r\n" CASES "}\r\n", 1},
    {"{\"baselines\":", "null", "," CASES "}", 1},
    {"{" CASES ",\"baselines\":[" OTHER, "", " ]}", 2},
    {"{" CASES ",\"baselines\":[ ", "{" SPEEDS ",\"device\":\"A \\\"GPU\\\"\"}", " , " OTHER "]}",
     2},
};

START_TEST(a_baseline_goes_in_and_the_rest_stays)
{
    static const struct calibration calibration = {
        {"A \"GPU\"", {{{8, 8, 8}, 1234.56}}, 1, {{"01", "First", "An idea.", .gflops = 7}}, 1}};
    static struct assignment assignment;
    const char *path = scratch_write(
        "a.json", test_format("%s%s%s", edits[_i].before, edits[_i].old, edits[_i].after));
    struct error error;
    assert_ok(calibrate_save(path, &calibration, &error), error);
    const char *once = test_read(path);
    assert_ok(calibrate_save(path, &calibration, &error), error);
    ck_assert_str_eq(test_read(path), once);

    assert_ok(assignment_load(path, &assignment, &error), error);
    ck_assert_double_eq(assignment.cases[0].points, 1.5);
    ck_assert_uint_eq(assignment.baseline_count, edits[_i].count);
    const struct baseline *read =
        assignment_baseline(&assignment, &(struct device){"A \"GPU\"", DEVICE_GPU});
    ck_assert_double_eq(read->speeds[0].gflops, 1234.6);
    ck_assert_str_eq(read->rungs[0].idea, "An idea.");
}
END_TEST

void tests_add(TCase *tests)
{
    tcase_add_test(tests, every_gpu_of_one_model_is_chosen);
    tcase_add_test(tests, long_and_short_sources_take_turns);
    tcase_add_loop_test(tests, kernels_start_in_waves_while_many_wait, 0, COUNT_OF(waves));
    tcase_add_test(tests, drift_is_more_than_the_device_usually_moves);
    tcase_add_loop_test(tests, a_baseline_goes_in_and_the_rest_stays, 0, COUNT_OF(edits));
}
