#include "grader/api/upload_body.h"
#include "tests/support/support.h"

#include <math.h>

#define EXAMPLE "tests/fixtures/v1/upload.json"

static struct upload upload;
static struct error error;

static bool parse(const char *text)
{
    upload_free(&upload);
    return upload_parse(text, strlen(text), &upload, &error);
}

static const char *printed(void)
{
    struct buffer out = buffer_with_cap(MIB);
    assert_ok(upload_print(&upload, &out, &error), error);
    return test_keep(out.data);
}

static const char *example_with(const char *part, const char *replacement)
{
    GString *text = g_string_new(test_read(EXAMPLE));
    ck_assert_int_eq(g_string_replace(text, part, replacement, 1), 1);
    return test_keep(g_string_free(text, FALSE));
}

START_TEST(the_manuals_example_is_read_and_written_back)
{
    const char *example = strstr(test_read("docs/api.md"), "```json") + strlen("```json");
    assert_ok(parse(test_keep(g_strndup(example, strcspn(example, "`")))), error);
    ck_assert(upload.complete);
    ck_assert_str_eq(upload.students[0].cutoff.text, "2030-03-04T14:59:00Z");
    ck_assert_int_eq(upload.sequence, 3);
    ck_assert_int_eq(upload.student_count, 2);
    ck_assert_double_eq(upload.students[0].graded.speed.low, 9950);
    ck_assert(isnan(upload.students[1].graded.speed.gflops));
    const char *once = printed();
    ck_assert_double_eq(json_number_at(test_json(once), "students.0.cases.timed-square"), 10000);
    assert_ok(parse(once), error);
    ck_assert_str_eq(printed(), once);
}
END_TEST

START_TEST(times_become_utc_names_become_safe_and_unlisted_cases_go)
{
    assert_ok(parse(example_with("12:00:00Z", "08:30:00+09:00")), error);
    ck_assert_str_eq(upload.head.measured.text, "2030-02-28T23:30:00Z");
    assert_ok(parse(example_with("\"nickname\": \"", "\"nickname\": \"a\\u202eb\\u001bc")), error);
    ck_assert(g_regex_match_simple("^a[?]+b[?]c$", upload.students[0].nickname, 0, 0));
    assert_ok(parse(example_with("{\"timed-square\"", "{\"secret\": 5, \"timed-square\"")), error);
    assert_lacks(printed(), "secret");
}
END_TEST

static const char *const mistakes[][3] = {
    {"upload/1", "upload/2", "needs a newer gemmgrade"},
    {"\"sequence\": 3", "\"sequence\": 0", "sequence: must be from 1"},
    {"\"device\"", "\"machine\"", "board.device: is missing"},
    {"2030-03-01T12:00:00Z", "yesterday", "board.measured: must be a time"},
    {"\"source\"", "\"cutoff\": \"soon\", \"source\"", "cutoff: must be a time"},
    {"\"source\"", "\"history\": {}, \"source\"", "students[0]: history: must be a list"},
    {"\"source\"", "\"history\": [{\"source\": \"\"}], \"source\"",
     "history[0]: verdict: is missing"},
    {"\"run\"", "\"complete\": true, \"excerpt\": true, \"run\"", "excerpt: must be false"},
    {"\"students\"", "\"pupils\"", "students: must be a list"},
    {"s1043", "s1042", "students[1]: id: appears twice"},
    {"s1043", "", "students[1]: id: is empty"},
    {"\"passed\"", "\"race\"", "students[0]: gflops: must be null unless"},
    {"\"missing\"", "\"skipped\"", "students[1]: verdict: only a case"},
    {"\"gflops\": 10000", "\"gflops\": -1", "students[0]: gflops: must be from"},
    {"\"gflops\": 10000", "\"gflops\": 1e999", "too large"},
    {"{\"timed-square\": 10000}", "[10000]", "students[0]: cases: must be an object"},
    {"\"timed-square\": 10000", "\"timed-square\": \"x\"", "cases.timed-square: must be a number"},
    {"\"cases\": [", "\"cases\": [{\"name\": \"timed-square\", \"shape\": \"\"},", "appears twice"},
};

START_TEST(a_mistake_names_its_key)
{
    ck_assert(!parse(example_with(mistakes[_i][0], mistakes[_i][1])));
    ck_assert_int_eq(error.kind, ERROR_INPUT);
    assert_contains(error.message, mistakes[_i][2]);
}
END_TEST

START_TEST(a_cutoff_that_means_never_can_be_sent)
{
    struct timestamp read;
    assert_ok(timestamp_parse(timestamp_of(253402300799).text, &read, &error), error);
    assert_contains(read.text, "2106-");
}
END_TEST

START_TEST(limits_are_exact)
{
    assert_ok(parse(example_with("…", test_keep(g_strnfill(UPLOAD_FEEDBACK_LONGEST, 'x')))), error);
    ck_assert(!parse(example_with("…", test_keep(g_strnfill(UPLOAD_FEEDBACK_LONGEST + 1, 'x')))));
    GString *students = g_string_new("\"students\": [");
    for (int i = 1; i < UPLOAD_STUDENTS_MOST; i++)
        g_string_append(students, "{},");
    ck_assert(!parse(example_with("\"students\": [", test_keep(g_string_free(students, FALSE)))));
    assert_contains(error.message, "more than 20000");
}
END_TEST

START_TEST(every_cut_body_is_refused)
{
    const char *text = test_read(EXAMPLE);
    for (size_t length = 0; length <= (size_t)(strrchr(text, '}') - text); length++)
        ck_assert(!parse(test_keep(g_strndup(text, length))));
}
END_TEST

void tests_add(TCase *tests)
{
    tcase_add_test(tests, the_manuals_example_is_read_and_written_back);
    tcase_add_test(tests, times_become_utc_names_become_safe_and_unlisted_cases_go);
    tcase_add_loop_test(tests, a_mistake_names_its_key, 0, COUNT_OF(mistakes));
    tcase_add_test(tests, a_cutoff_that_means_never_can_be_sent);
    tcase_add_test(tests, limits_are_exact);
    tcase_add_test(tests, every_cut_body_is_refused);
}
