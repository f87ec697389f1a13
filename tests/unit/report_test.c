#include "harness/report/report.h"
#include "tests/support/support.h"

/* The third rung is slower than the second, as a GPU's lessons may be on a CPU. */
static const char assignment_text[] =
    "{\"cases\": [{\"group\": \"timed\", \"shape\": \"8x8x8\", \"points\": 1}],"
    " \"baselines\": [{\"device\": \"a CPU\", \"speeds\": [{\"shape\": \"8x8x8\", \"gflops\": 99}],"
    " \"rungs\": [{\"name\": \"a\", \"title\": \"First\", \"gflops\": 1, \"idea\": \"Begin.\"},"
    " {\"name\": \"b\", \"title\": \"Second\", \"gflops\": 10, \"idea\": \"Tile.\"},"
    " {\"name\": \"c\", \"title\": \"Third\", \"gflops\": 2},"
    " {\"name\": \"d\", \"title\": \"Fourth\", \"gflops\": 20, \"idea\": \"Block.\"}]}]}";

static const char *report_at(double gflops, const struct finding *findings, size_t count)
{
    static struct assignment assignment;
    struct error error;
    assert_ok(assignment_from_json(test_json(assignment_text), &assignment, &error), error);
    struct result result;
    result_init(&result);
    result.device = (struct device){"a CPU", DEVICE_CPU};
    struct case_result *timed = result_add_case(&result, &assignment.cases[0]);
    timed->verdict = count > 0 ? VERDICT_WRONG_ANSWER : VERDICT_PASSED;
    timed->speed = (struct speed){gflops, gflops, gflops};
    for (size_t i = 0; i < count; i++)
        assert_ok(result_add_finding(&result, &findings[i], &error), error);
    result_conclude(&result);
    struct buffer out = buffer_with_cap(REPORT_LONGEST);
    report_write(&(struct report){&assignment, &result, &assignment.baselines[0], "kernel.cl"},
                 &out);
    const char *text = test_format("%s", buffer_text(&out));
    buffer_free(&out);
    result_free(&result);
    return text;
}

static const struct {
    double gflops;
    const char *ending;
} standings[] = {
    {0.5, " of 1.\nNext: First, 1.00 GFLOP/s. Begin.\n"},
    {3, "rung 1 of 4: First.\nNext: Second, 10.0 GFLOP/s. Tile.\n"},
    {9.6, "rung 2 of 4: Second.\nNext: Fourth, 20.0 GFLOP/s. Block.\n"},
    {50, "rung 4 of 4: Fourth.\n"},
};

START_TEST(the_report_names_the_rung_reached_and_the_next_step_up)
{
    const char *text = report_at(standings[_i].gflops, NULL, 0);
    ck_assert_msg(g_str_has_suffix(text, standings[_i].ending), "%s", text);
}
END_TEST

START_TEST(a_compiler_warning_comes_before_the_fault_that_it_may_explain)
{
    const struct finding findings[] = {{FINDING_WRONG_ANSWER, .summary = "The fault."},
                                       {FINDING_COMPILER_WARNING, .summary = "The warning."}};
    const char *text = report_at(50, findings, COUNT_OF(findings));
    assert_contains(text, "The warning.\n\nThe fault.");
    assert_lacks(text, "rung");
}
END_TEST

void tests_add(TCase *tests)
{
    tcase_add_loop_test(tests, the_report_names_the_rung_reached_and_the_next_step_up, 0,
                        COUNT_OF(standings));
    tcase_add_test(tests, a_compiler_warning_comes_before_the_fault_that_it_may_explain);
}
