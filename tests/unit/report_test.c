#include "harness/report/ink.h"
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

START_TEST(a_fault_that_has_its_line_is_not_said_again_without_one)
{
    const struct finding findings[] = {
        {FINDING_INPUT_CHANGED, .file = "kernel.cl", .line = 3, .summary = "Placed."},
        {FINDING_INPUT_CHANGED, .summary = "Unplaced."}};
    const char *text = report_at(50, findings, COUNT_OF(findings));
    assert_contains(text, "kernel.cl:3: Placed.");
    assert_lacks(text, "Unplaced.");
}
END_TEST

START_TEST(cuda_gets_advice_in_its_words_and_its_source_unchanged)
{
    static struct assignment assignment;
    static struct result result = {.language = LANGUAGE_CUDA, .finding_count = 1};
    result.findings[0] = (struct finding){FINDING_TIMEOUT, .source = "// one work-item for each"};
    struct buffer out = buffer_with_cap(REPORT_LONGEST);
    report_write(&(struct report){&assignment, &result, .subject = "work-group/kernel.cu"}, &out);
    assert_contains(buffer_text(&out), "few threads do all the work");
    assert_contains(buffer_text(&out), "// one work-item for each");
    assert_contains(buffer_text(&out), "work-group/kernel.cu");
    buffer_free(&out);
}
END_TEST

static const struct {
    const char *text, *coloured, *plain;
} inked_texts[] = {
    {"a \033[31mrace\033[0m\n", "a \033[31mrace\033[0m\n", "a race\n"},
    {"\033[1m\a\033[0m\033", "\033[1m?\033[0m?", "??"},
    {"\033[31mnever ended", "?[31mnever ended", "?[31mnever ended"},
    {"\033[8mhidden\033[0m\033]0;title", "?[8mhidden?[0m?]0;title", "?[8mhidden?[0m?]0;title"},
};

START_TEST(only_our_own_inks_pass_from_a_server_to_a_terminal)
{
    for (int colour = 0; colour < 2; colour++) {
        struct buffer out = buffer_with_cap(KIB);
        inked_text_append(&out, inked_texts[_i].text, colour);
        ck_assert_str_eq(buffer_text(&out),
                         colour ? inked_texts[_i].coloured : inked_texts[_i].plain);
        buffer_free(&out);
    }
}
END_TEST

void tests_add(TCase *tests)
{
    tcase_add_loop_test(tests, the_report_names_the_rung_reached_and_the_next_step_up, 0,
                        COUNT_OF(standings));
    tcase_add_test(tests, a_compiler_warning_comes_before_the_fault_that_it_may_explain);
    tcase_add_test(tests, a_fault_that_has_its_line_is_not_said_again_without_one);
    tcase_add_test(tests, cuda_gets_advice_in_its_words_and_its_source_unchanged);
    tcase_add_loop_test(tests, only_our_own_inks_pass_from_a_server_to_a_terminal, 0,
                        COUNT_OF(inked_texts));
}
