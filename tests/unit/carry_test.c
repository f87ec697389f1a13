/* Which measurements stand after an edit of the assignment. */
#include "grader/store/setups.h"
#include "tests/support/class.h"

static struct error error;
static struct store store;
static struct assignment assignment;
static struct stored_result found;
static const struct hash source = {"0123456789abcdef0123456789abcdef"};

static void store_make(void)
{
    assert_ok(store_open(&store, scratch_path("run"), STORE_CREATE, &error), error);
}

static void store_end(void)
{
    result_free(&found.result);
    store_close(&store);
}

static void assignment_edit(const char *old, const char *new)
{
    g_autoptr(GString) text = g_string_new(class_assignment(""));
    ck_assert(!*old || g_string_replace(text, old, new, 1) == 1);
    assert_ok(assignment_from_json(test_json(text->str), &assignment, &error), error);
}

/* The first release stored results in the same way, but described no set-up. */
static void result_store(const struct result *result, int64_t when, bool described)
{
    struct setups setups;
    assert_ok(setups_open(&setups, &store, &assignment, &class_device, &error) &&
                  (!described || setups_describe_own(&setups, &error)) &&
                  results_add(&store, (struct result_key){setups.own, source}, STANDING_COUNTS,
                              result, &(struct record){.measured = when}, &error),
              error);
    setups_close(&setups);
}

static const char *cases_lacking_on(const struct device *device)
{
    struct setups setups;
    result_free(&found.result);
    assert_ok(setups_open(&setups, &store, &assignment, device, &error) &&
                  setups_find(&setups, source, STANDING_COUNTS, cases_on(&assignment, DEVICE_CPU),
                              &found, &error),
              error);
    setups_close(&setups);
    const char *names = "";
    for (size_t i = 0; i < assignment.case_count; i++)
        if (found.lacking & CASE_BIT(i))
            names = test_format("%s%s%s", names, *names ? " " : "", assignment.cases[i].name);
    return names;
}

#define ALL "aligned odd secret timed"

static const struct {
    const char *old, *new, *lacking;
} edits[] = {
    {"\"points\": 30", "\"points\": 35", ""},
    {"\"hidden\": true", "\"hidden\": false", ""},
    {"9x6x11", "9x6x13", "odd"},
    {"\"inspect\": true", "\"inspect\": false", "odd"},
    {"\"points\": 30", "\"points\": 30, \"inputs\": \"wide\"", "aligned"},
    {"128x128x256", "128x128x512", "timed"},
    {"\"secret\"", "\"renamed\"", "renamed"},
    {"\"hidden\": true", "\"device\": \"gpu\"", ""},
    {"0.05", "0.06", ALL},
    {"\"limits\"", "\"tolerance\": 32, \"limits\"", ALL},
};

START_TEST(only_what_changed_is_lacking)
{
    struct result result;
    class_result(&(struct classmate_result){"", 50}, &result);
    assignment_edit("", "");
    result_store(&result, 1, _i % 2);
    assignment_edit(edits[_i / 2].old, edits[_i / 2].new);
    ck_assert_str_eq(cases_lacking_on(&class_device), edits[_i / 2].lacking);
    if (!strstr(edits[_i / 2].lacking, "timed"))
        ck_assert_double_eq_tol(found.result.speed.gflops, 50, 1e-9);
    cases_lacking_on(&(struct device){"Other CPU", DEVICE_CPU});
    ck_assert_uint_eq(found.lacking, cases_on(&assignment, DEVICE_CPU));
}
END_TEST

static void fault_add(struct result *result, const char *name)
{
    struct finding finding = {.kind = FINDING_DROPS_TERMS};
    text_copy(finding.case_name, sizeof finding.case_name, name);
    assert_ok(result_add_finding(result, &finding, &error), error);
}

START_TEST(a_dropped_case_takes_its_verdict_and_findings_along)
{
    struct result result;
    class_result(&(struct classmate_result){"", 50, "secret", VERDICT_WRONG_ANSWER}, &result);
    fault_add(&result, "secret");
    assignment_edit("", "");
    result_store(&result, 1, true);
    assignment_edit("\"hidden\": true", "\"device\": \"gpu\"");
    ck_assert_str_eq(cases_lacking_on(&class_device), "");
    ck_assert_int_eq(found.result.verdict, VERDICT_PASSED);
    ck_assert_uint_eq(found.result.finding_count, 0);
}
END_TEST

START_TEST(what_depended_on_a_changed_case_is_lacking_too)
{
    struct result result;
    class_result(&(struct classmate_result){"", 50, "odd", VERDICT_WRONG_ANSWER}, &result);
    result.cases[2].verdict = VERDICT_WRONG_ANSWER;
    fault_add(&result, "odd");
    assignment_edit("", "");
    result_store(&result, 1, true);
    assignment_edit("9x6x11", "9x6x13");
    ck_assert_str_eq(cases_lacking_on(&class_device), "odd secret");
}
END_TEST

START_TEST(a_skipped_case_stands_for_as_long_as_the_timeouts_before_it)
{
    struct result result;
    class_result(&(struct classmate_result){"", 50, "odd", VERDICT_TIMEOUT}, &result);
    result.cases[0].verdict = VERDICT_TIMEOUT;
    result.cases[2].verdict = result.cases[3].verdict = VERDICT_SKIPPED;
    assignment_edit("", "");
    result_store(&result, 1, true);
    assignment_edit(_i ? "9x6x11" : "5x7x3", "9x6x13");
    ck_assert_str_eq(cases_lacking_on(&class_device), _i ? "odd secret timed" : "secret");
    ck_assert_int_eq(found.result.verdict, VERDICT_TIMEOUT);
}
END_TEST

START_TEST(a_later_result_with_more_cases_takes_over_unless_the_first_release_wrote_it)
{
    struct result result;
    class_result(&(struct classmate_result){"", 75}, &result);
    assignment_edit("", "");
    result_store(&result, 2, _i);
    class_result(&(struct classmate_result){"", 50}, &result);
    assignment_edit("\"hidden\": true", "\"device\": \"gpu\"");
    result_store(&result, 1, true);
    ck_assert_str_eq(cases_lacking_on(&class_device), "");
    ck_assert_double_eq_tol(found.result.speed.gflops, _i ? 75 : 50, 1e-9);
}
END_TEST

void tests_add(TCase *tests)
{
    tcase_add_checked_fixture(tests, store_make, store_end);
    tcase_add_loop_test(tests, only_what_changed_is_lacking, 0, 2 * COUNT_OF(edits));
    tcase_add_test(tests, a_dropped_case_takes_its_verdict_and_findings_along);
    tcase_add_test(tests, what_depended_on_a_changed_case_is_lacking_too);
    tcase_add_loop_test(tests, a_skipped_case_stands_for_as_long_as_the_timeouts_before_it, 0, 2);
    tcase_add_loop_test(
        tests, a_later_result_with_more_cases_takes_over_unless_the_first_release_wrote_it, 0, 2);
}
