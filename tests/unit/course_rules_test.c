/* Teams, parts, sections, free days and the best attempt: results and rules in, grades out. */
#include "grader/admit/admit.h"
#include "grader/report/figures.h"
#include "grader/score/explain.h"
#include "grader/score/feedback.h"
#include "grader/similar/corpus.h"
#include "grader/store/queued.h"
#include "tests/support/book.h"

#include <math.h>

#define LATE_WITH(MORE)                                                              \
    ", \"late\": {\"due\": \"2026-03-10 23:59\", \"cutoff\": \"2026-03-15 23:59\", " \
    "\"penalty_per_day\": 0.1" MORE "}"
#define REPORT ", \"parts\": [{\"name\": \"report\", \"points\": 20}]"
#define BEST ", \"counts\": \"best\""

/* They earn 100, 80 and 70. */
static const struct classmate_result students[] = {{"a", 100}, {"b", 50}, {"c", 25}, {0}};

static struct error error;

static void file_set(const char *name, const char *text)
{
    scratch_write(test_format("run/%s", name), text);
    book_reload();
}

static void rules_set(const char *more)
{
    file_set("assignment.json", class_assignment(test_format(CLASS_BASELINE "%s", more)));
}

static void class_start(const char *more)
{
    class_run(class_assignment(test_format(CLASS_BASELINE "%s", more)), students);
    book_reload();
}

static const char *feedback_for(const char *id)
{
    struct buffer out = buffer_with_cap(FEEDBACK_LONGEST);
    assert_ok(gradebook_feedback(book, grade_for(id), &out, &error), error);
    const char *text = test_format("%s", buffer_text(&out));
    buffer_free(&out);
    return text;
}

static const char *kernel_of(const char *id)
{
    return test_read(scratch_path(test_format("download/%s/kernel.cl", id)));
}

/* Takes in a download of one file. */
static void attempt_add(const char *name, const char *kernel)
{
    static int count;
    const char *folder = test_format("download-%d", count++);
    scratch_write(test_format("%s/%s", folder, name), kernel);
    struct store store;
    assert_ok(store_open(&store, scratch_path("run"), STORE_WRITE, &error) &&
                  admission_apply(&(struct admission){scratch_path(folder)}, &store, &error),
              error);
    store_close(&store);
    book_reload();
}

static void attempt_add_on(const char *id, int day_of_march, const char *kernel)
{
    attempt_add(test_format("HW_%s_attempt_2026-03-%02d-12-00-00_kernel.cl", id, day_of_march),
                kernel);
}

START_TEST(a_team_shares_its_attempts_its_penalty_and_one_rank)
{
    class_start(LATE_WITH(""));
    scratch_write("run/times.csv", "id,time\nd,2026-03-11 12:00\nb,2026-03-09 12:00\n");
    file_set("roster.csv", "id,name,team\na,,Red\nd,Student D,red\nb,,\nc,,\n");
    assert_grade("a", 1, 90);
    assert_grade("d", 1, 90);
    assert_grade("b", 2, 80);
    ck_assert_int_eq(grade_for("d")->state, GRADE_GRADED);
    assert_contains(feedback_for("a"), "Team:       Red, with Student D\n");

    g_autoptr(GPtrArray) documents = documents_new();
    assert_ok(corpus_add_class(documents, book, &error), error);
    ck_assert_uint_eq(documents->len, 3);

    file_set("overrides.csv", "id,extension\nd,1 day\n");
    assert_grade("a", 1, 100);
    assert_contains(warnings(), "team \"Red\" have different dates");

    file_set("roster.csv", "id,team\na,Red\nb,Red\nc,\nd,\n");
    file_set("times.csv", "id,time\na,2026-03-08 12:00\nb,2026-03-09 12:00\n");
    assert_grade("a", 1, 80);
    ck_assert_str_eq(grade_for("a")->origin, "b/kernel.cl");
    assert_grade("d", 0, 0);
}
END_TEST

START_TEST(parts_and_adjustments_add_to_the_kernel_after_its_penalty)
{
    class_start(REPORT LATE_WITH(""));
    scratch_write("run/times.csv", "id,time\na,2026-03-12 12:00\nc,2026-03-20 12:00\n");
    scratch_write("run/roster.csv", "id,team\na,Red\nd,Red\nb,\nc,\ne,\nf,\n");
    file_set("overrides.csv", "id,report,adjust,comment\nRed,10,,Clear.\nd,15,-2.5,Long.\n"
                              "c,20,,\ne,25,,\n");
    ck_assert_double_eq(book->maximum, 120);
    assert_grade("a", 1, 90);
    assert_grade("d", 1, 92.5);
    assert_grade("c", 0, 20);
    assert_grade("e", 0, 25);
    ck_assert_int_eq(grade_for("e")->state, GRADE_GRADED);
    ck_assert_int_eq(grade_for("f")->state, GRADE_MISSING);
    assert_contains(warnings(), "gives e 25 for report, which is out of 20");
    assert_contains(feedback_for("d"), "Part:       report, 15 of 20\n");
    assert_contains(feedback_for("d"), "Adjusted:   -2.5 by staff\nComment:    Clear. Long.\n");

    ck_assert(grade_for("b")->review[REVIEW_UNMARKED] && !grade_for("a")->review[REVIEW_UNMARKED]);
    assert_contains(warnings(), "a part has no mark yet: 1");
    assert_contains(feedback_for("b"), "80 of 120 so far");

    rules_set(REPORT LATE_WITH(", \"applies_to\": \"total\""));
    assert_grade("a", 1, 88);
    assert_grade("c", 0, 0);
    assert_contains(feedback_for("a"), "22 of 110 points are lost");
}
END_TEST

START_TEST(sections_have_their_own_dates_and_free_days_cost_nothing)
{
    class_start(LATE_WITH(", \"free_days\": 1, \"sections\": {\"B\": {\"due\": \"2026-03-13\"}, "
                          "\"Z\": {\"cutoff\": \"2026-03-30\"}}"));
    scratch_write("run/times.csv",
                  "id,time\na,2026-03-13 12:00\nb,2026-03-16 12:00\nc,2026-03-13 12:00\n");
    file_set("roster.csv", "id,section,free_days\na,A,\nb,b,0\nc,A,5\n");
    assert_grade("a", 1, 80);
    assert_grade("b", 2, 56);
    assert_grade("c", 3, 70);
    ck_assert_int_eq(grade_for("a")->late.free_days_used, 1);
    ck_assert_int_eq(grade_for("c")->late.free_days_used, 3);
    assert_contains(feedback_for("a"), "3 days begun, using 1 of 1 free days, the rest at 10%");
    assert_contains(warnings(), "dates for \"Z\", but the roster puts nobody in that section");

    file_set("overrides.csv", "id,extension\nb,2 days\n");
    assert_grade("b", 2, 72);

    scratch_write("run/assignment.json",
                  class_assignment(LATE_WITH(", \"sections\": {\"B\": {\"due\": \"soon\"}}")));
    ck_assert(!gradebook_load(scratch_path("run"), &error));
    assert_contains(error.message, "late.sections.B.due");
}
END_TEST

static void speed_set(const char *keys, const char *more)
{
    g_autoptr(GString) text = g_string_new(class_assignment(more));
    g_string_replace(text, "\"zero_at\": 0, \"full_at\": 1", keys, 1);
    file_set("assignment.json", text->str);
}

START_TEST(thresholds_may_be_speeds)
{
    class_start("");
    speed_set("\"zero_at_gflops\": 20, \"full_at_gflops\": 60", "");
    assert_grade("a", 1, 100);
    assert_grade("b", 2, 90);
    assert_grade("c", 3, 65);
    speed_set("\"zero_at\": 0.1, \"full_at_gflops\": 90", CLASS_BASELINE);
    assert_grade("b", 2, 80);
    speed_set("\"zero_at\": 0.5, \"full_at_gflops\": 40", CLASS_BASELINE);
    assert_contains(warnings(), "Give both of speed's thresholds in GFLOP/s");
    speed_set("\"full_at\": 60", CLASS_BASELINE);
    assert_contains(warnings(), "Write 0.6 for 60%");
}
END_TEST

START_TEST(the_best_attempt_is_the_best_after_its_penalty)
{
    class_start(LATE_WITH(""));
    attempt_add_on("s", 8, kernel_of("b"));
    attempt_add_on("s", 9, kernel_of("c"));
    attempt_add_on("s", 13, kernel_of("a"));
    attempt_add_on("s", 20, "/* after the cut-off, and never measured */");
    assert_grade("s", 1, 70);
    rules_set(BEST LATE_WITH(""));
    assert_grade("s", 1, 80);
    assert_contains(grade_for("s")->origin, "03-08");
    ck_assert_uint_eq(grade_for("s")->history_count, 4);
    rules_set(BEST LATE_WITH(", \"free_days\": 3"));
    assert_grade("s", 1, 100);

    attempt_add_on("s", 10, kernel_of("a"));
    ck_assert_int_eq(grade_for("s")->late.free_days_used, 0);
    attempt_add_on("s", 7, "/* not measured, so it may be the best */");
    ck_assert_int_eq(grade_for("s")->state, GRADE_UNGRADED);
    ck_assert(!gradebook_check_whole(book, &error));
}
END_TEST

START_TEST(the_boards_rule_ranks_and_the_courses_rule_grades)
{
    class_start(", \"board\": {\"keep\": \"best\"}");
    attempt_add_on("s", 8, kernel_of("a"));
    attempt_add_on("s", 9, kernel_of("c"));
    assert_grade("s", 1, 70);
    ck_assert_double_eq_tol(grade_for("s")->speed.gflops, 100, 1e-9);
    attempt_add_on("s", 7, "/* not measured */");
    assert_grade("s", 1, 70);
    assert_contains(warnings(),
                    "earlier attempts that may change a rank once they are measured: 1");
}
END_TEST

START_TEST(an_earlier_attempt_with_no_time_does_not_escape_the_late_rule)
{
    class_start(BEST LATE_WITH(""));
    attempt_add("a/kernel.cl", kernel_of("c"));
    file_set("times.csv", "id,time\na,2026-03-12 12:00\n");
    assert_grade("a", 2, 80);
    assert_contains(grade_for("a")->notes, "no time of its own");
    file_set("times.csv", "id,time\na,2026-03-20 12:00\n");
    assert_grade("a", 0, 0);
}
END_TEST

START_TEST(an_on_time_row_against_canvas_is_pointed_out)
{
    class_start(LATE_WITH(""));
    attempt_add("one_LATE_11_78_kernel.cl", kernel_of("a"));
    file_set("times.csv", "id,time\n11,2026-03-10 12:00\n");
    ck_assert(grade_for("11")->review[REVIEW_LATE_DISPUTED]);
    assert_contains(warnings(), "Canvas marks LATE, but whose listed time is on time");

    scratch_write("run/overrides.csv", "id,extension\n11,2 days\n");
    file_set("times.csv", "id,time\n11,2026-03-11 12:00\n");
    assert_grade("11", 1, 100);
    assert_lacks(warnings(), "Canvas marks LATE");
}
END_TEST

START_TEST(an_excused_student_has_no_rank_and_is_in_no_figure)
{
    class_start("");
    file_set("overrides.csv", "id,excused\na,yes\n");
    ck_assert_int_eq(grade_for("a")->rank, 0);
    assert_grade("b", 1, 80);
    struct class_figures figures;
    assert_ok(figures_take(&figures, book, &error), error);
    ck_assert_uint_eq(figures.ranked, 2);
    ck_assert_double_eq(figures.speeds.highest, 50);
    ck_assert_double_eq(book->grades[0].baseline_share, 0.5);
    figures_free(&figures);
}
END_TEST

START_TEST(practice_is_ranked_and_never_graded)
{
    class_start("");
    struct attempt *attempt = attempt_new(SITE_PLAIN, "c");
    attempt_text_set(&attempt->job, "1");
    attempt->time = 1770000000;
    attempt->practice = true;
    g_autoptr(GPtrArray) files = store_source_read(&book->store, grade_for("a")->source, &error);
    assert_ok(
        queued_attempts_add(&book->store, &(struct queued_attempt){attempt, files}, 1, &error),
        error);
    attempt_free(attempt);
    book_reload();
    assert_grade("c", 1, 70);
}
END_TEST

START_TEST(a_team_and_a_student_of_one_name_keep_their_own_marks)
{
    class_start(REPORT);
    scratch_write("run/roster.csv", "id,team,login_id\na,,\nb,A,\nc,A,cc\n");
    file_set("overrides.csv", "team,report\nA,5\n");
    assert_grade("a", 1, 100);
    assert_grade("b", 2, 75);
    file_set("overrides.csv", "id,team,report\n,A,5\na,,10\ncc,A,7\n");
    assert_grade("a", 1, 110);
    assert_grade("b", 2, 75);
    assert_grade("c", 2, 77);
    assert_contains(warnings(), "line 3 is taken to be for the student a, and not for the team");
}
END_TEST

START_TEST(a_row_that_the_teams_row_outranks_is_pointed_out)
{
    class_start("");
    scratch_write("run/roster.csv", "id,team\na,Red\nb,Blue\nc,\n");
    file_set("overrides.csv", "id,score,adjust,excused\nRed,80,,\na,,-5,\nBlue,,,yes\nb,55,,\n");
    assert_grade("a", 1, 80);
    assert_contains(warnings(), "sets a's final score, so the adjust on line 3 adds nothing");
    assert_contains(warnings(), "excuses b, so the score on line 5 is not given");
}
END_TEST

START_TEST(teammates_files_that_no_time_puts_in_order_are_pointed_out)
{
    static const char doubt[] = "is graded on b/kernel.cl, but a/kernel.cl differs";
    class_start("");
    file_set("roster.csv", "id,team\na,Red\nb,Red\nc,\n");
    assert_contains(warnings(), doubt);
    file_set("times.csv", "id,time\nRed,2026-03-09 12:00\n");
    assert_contains(warnings(), doubt);
    file_set("times.csv", "id,time\na,2026-03-09 13:00\nb,2026-03-09 12:00\n");
    ck_assert_str_eq(warnings(), "");
    assert_grade("b", 1, 100);
}
END_TEST

START_TEST(a_teammates_late_upload_does_not_make_the_earlier_one_late)
{
    class_start(LATE_WITH(""));
    scratch_write("run/roster.csv", "id,canvas,team\na,,\nb,,\nc,,\nd,101,Red\ne,102,Red\n");
    if (_i)
        scratch_write("run/times.csv", "id,time\nd,2026-03-09 12:00\ne,2026-03-09 12:00\n");
    attempt_add("red_101_5001_kernel.cl", kernel_of("b"));
    attempt_add("red_LATE_102_5002_kernel.cl", kernel_of("a"));
    file_set("times.csv", "id,time\nd,2026-03-20 12:00\ne,2026-03-20 12:00\n");
    ck_assert_double_eq(grade_for("e")->score, 80);
    file_set("times.csv", "id,time\nd,2026-03-11 12:00\ne,2026-03-11 12:00\n");
    ck_assert_double_eq(grade_for("d")->score, 90);
}
END_TEST

START_TEST(a_cell_may_list_several_sections)
{
    class_start(LATE_WITH(", \"sections\": {\"Lab B\": {\"due\": \"2026-03-11 23:59\"}, "
                          "\"Lab C\": {\"due\": \"2026-03-12 23:59\"}}"));
    scratch_write("run/times.csv", "id,time\na,2026-03-13 12:00\nb,2026-03-13 12:00\n"
                                   "c,2026-03-13 12:00\n");
    file_set("roster.csv", "id,section\na,Lecture and Lab B\nb,\"Lab C, Lecture, and Lab B\"\n"
                           "c,Lecture and Lab BC\n");
    assert_grade("a", 1, 80);
    assert_grade("b", 2, 72);
    assert_grade("c", 3, 49);
}
END_TEST

START_TEST(a_report_with_no_kernel_awaits_its_mark)
{
    class_start(REPORT);
    scratch_write("run/roster.csv", "id\na\nb\nc\nd\ne\n");
    attempt_add("HW_d_attempt_2026-03-09-12-00-00_report.pdf", "%PDF");
    ck_assert(grade_for("d")->review[REVIEW_UNMARKED]);
    ck_assert(!grade_for("e")->review[REVIEW_UNMARKED]);
    file_set("overrides.csv", "id,report\nd,15\n");
    assert_grade("d", 0, 15);
}
END_TEST

void tests_add(TCase *tests)
{
    tcase_add_checked_fixture(tests, NULL, book_close);
    tcase_add_test(tests, a_team_and_a_student_of_one_name_keep_their_own_marks);
    tcase_add_test(tests, a_row_that_the_teams_row_outranks_is_pointed_out);
    tcase_add_test(tests, teammates_files_that_no_time_puts_in_order_are_pointed_out);
    tcase_add_loop_test(tests, a_teammates_late_upload_does_not_make_the_earlier_one_late, 0, 2);
    tcase_add_test(tests, a_cell_may_list_several_sections);
    tcase_add_test(tests, a_report_with_no_kernel_awaits_its_mark);
    tcase_add_test(tests, a_team_shares_its_attempts_its_penalty_and_one_rank);
    tcase_add_test(tests, parts_and_adjustments_add_to_the_kernel_after_its_penalty);
    tcase_add_test(tests, sections_have_their_own_dates_and_free_days_cost_nothing);
    tcase_add_test(tests, thresholds_may_be_speeds);
    tcase_add_test(tests, the_best_attempt_is_the_best_after_its_penalty);
    tcase_add_test(tests, the_boards_rule_ranks_and_the_courses_rule_grades);
    tcase_add_test(tests, an_earlier_attempt_with_no_time_does_not_escape_the_late_rule);
    tcase_add_test(tests, an_on_time_row_against_canvas_is_pointed_out);
    tcase_add_test(tests, an_excused_student_has_no_rank_and_is_in_no_figure);
    tcase_add_test(tests, practice_is_ranked_and_never_graded);
}
