#include "harness/model/points.h"
#include "tests/support/support.h"

static struct assignment assignment;
static struct error error;

#define ONE_CASE "\"cases\": [{\"group\": \"odd\", \"shape\": \"3x4x5\", \"points\": 1}]"

START_TEST(the_default_gives_30_30_40_on_each_device_type)
{
    assert_ok(assignment_load(NULL, &assignment, &error), error);
    for (enum device_type type = DEVICE_CPU; type <= DEVICE_GPU; type++) {
        double points[GROUP_COUNT] = {0};
        for (size_t i = 0; i < assignment.case_count; i++) {
            const struct test_case *next = &assignment.cases[i];
            points[next->group] += case_runs_on(next, type) ? next->points : 0;
            ck_assert(next->group != GROUP_CORRECTNESS || shape_is_aligned(next->shape));
        }
        ck_assert_double_eq_tol(points[GROUP_CORRECTNESS], 30, 1e-9);
        ck_assert_double_eq_tol(points[GROUP_ODD], 30, 1e-9);
        ck_assert_double_eq_tol(points[GROUP_TIMED], 40, 1e-9);
    }
}
END_TEST

static const char *const mistakes[][2] = {
    {"{\"tolerence\": 64, " ONE_CASE "}", "\"tolerence\"; did you mean \"tolerance\"?"},
    {"{\"limits\": {\"build_second\": 9}, " ONE_CASE "}", "\"limits.build_second\"; did you mean"},
    {"{\n\"name\": \"a\"\n\"title\": \"b\"}", "broken at line 3"},
    {"{" ONE_CASE "} {}", "broken at line 1"},
    {"{\"name\": \"a\", \"name\": \"b\"}", "\"name\" appears twice"},
    {"{\"tolerance\": 1e999}", "tolerance is too large"},
    {"{\"tolerance\": \"64\"}", "tolerance: must be a number"},
    {"{\"name\": \"a/b\", " ONE_CASE "}", "name: is part of"},
    {"{\"title\": \"a\\u0000b\"}", "NUL"},
    {"{\n\"title\": \"caf\xe9\"}", "line 2 is not UTF-8"},
    {"{\"cases\": []}", "cases: needs at least one"},
    {"{\"cases\": [{\"group\": \"odd\", \"points\": 1}]}", "cases[0].shape: is missing"},
    {"{\"cases\": [{\"group\": \"od\"}]}", "cases[0].group: \"od\" is not one of"},
    {"{\"cases\": [{\"group\": \"odd\", \"shape\": \"3x0x5\"}]}", "cases[0].shape: each side"},
    {"{\"cases\": [{\"group\": \"odd\", \"shape\": \"99999x99999x1\"}]}", "more than 2^28"},
    {"{\"speed\": {\"zero_at\": 0}, " ONE_CASE "}", "speed.zero_at"},
    {"{\"format\": \"gemmgrade-assignment/2\", \"novel\": 1}", "needs a newer gemmgrade"},
};

START_TEST(a_mistake_names_its_file_and_key)
{
    ck_assert(!assignment_load(scratch_write("a.json", mistakes[_i][0]), &assignment, &error));
    ck_assert_int_eq(error.kind, ERROR_INPUT);
    assert_contains(error.message, "a.json: ");
    assert_contains(error.message, mistakes[_i][1]);
}
END_TEST

static const char *const encodings[] = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE"};

START_TEST(a_file_saved_on_windows_reads_the_same)
{
    gsize size;
    char *bytes = test_keep(g_convert("\xef\xbb\xbf{\r\n\"title\": \"행렬 é\",\r\n" ONE_CASE "}",
                                      -1, encodings[_i], "UTF-8", NULL, &size, NULL));
    const char *path = scratch_write_bytes("a.json", bytes, size);
    assert_ok(assignment_load(path, &assignment, &error), error);
    ck_assert_str_eq(assignment.title, "행렬 é");
    ck_assert(shape_equal(assignment.cases[0].shape, (struct shape){3, 4, 5}));
}
END_TEST

START_TEST(the_setup_is_spelled_for_ever_and_holds_no_policy)
{
    const char *text = "{\"speed\": {\"full_at\": 2}, \"cases\": [{\"group\": \"odd\", "
                       "\"shape\": \"3x4x5\", \"points\": 7, \"hidden\": true}]}";
    assert_ok(assignment_from_json(test_json(text), &assignment, &error), error);
    struct buffer setup = buffer_with_cap(KIB);
    assignment_describe_setup(&assignment, DEVICE_CPU, &setup);
    ck_assert_str_eq(buffer_text(&setup), "tolerance 64\nc_starts 0\nallow_padding 0\n"
                                          "limits 60 10 30 1 0.005 4096\n"
                                          "case odd 3x4x5 0 0 odd-1\n");
    buffer_free(&setup);
}
END_TEST

void tests_add(TCase *tests)
{
    tcase_add_test(tests, the_default_gives_30_30_40_on_each_device_type);
    tcase_add_loop_test(tests, a_mistake_names_its_file_and_key, 0, COUNT_OF(mistakes));
    tcase_add_loop_test(tests, a_file_saved_on_windows_reads_the_same, 0, COUNT_OF(encodings));
    tcase_add_test(tests, the_setup_is_spelled_for_ever_and_holds_no_policy);
}
