#include "grader/export/feedback_names.h"
#include "grader/export/fill.h"
#include "tests/support/support.h"

#include <math.h>

static struct grade grade_of(const char *id, const char *name, enum site site, double score)
{
    return (struct grade){.id = id,
                          .name = name,
                          .site = site,
                          .site_id = id,
                          .team = "",
                          .site_team = "",
                          .comment = "",
                          .message = "",
                          .state = isnan(score) ? GRADE_UNGRADED : GRADE_GRADED,
                          .verdict = VERDICT_PASSED,
                          .override = NAN,
                          .score = score,
                          .maximum = 100};
}

struct export
{
    enum site site;
    const char *sheet;
    const char *column;
    struct grade grades[4];
};

/* The filled sheet and then the account of it, or else the error's message. */
static const char *export_text(struct export export)
{
    static const struct roster no_roster;
    static struct gradebook book = {.roster = &no_roster, .maximum = 100};
    book.grades = test_keep(g_memdup2(export.grades, sizeof export.grades));
    for (book.count = 0; book.count < COUNT_OF(export.grades) && export.grades[book.count].id;)
        book.count++;
    struct form_request request = {{scratch_write("sheet.csv", export.sheet)},
                                   export.site,
                                   export.column,
                                   "sgemm",
                                   "Matrices"};
    struct form form;
    struct error error;
    struct buffer out = buffer_with_cap(MIB);
    bool ok = form_load(&request, &form, &error) &&
              sheet_fill(&form, &book, &out, &out, &(struct site_scale){0}, &error);
    const char *text = test_format("%s", ok ? buffer_text(&out) : error.message);
    table_free(&form.table);
    buffer_free(&out);
    return text;
}

START_TEST(an_unclear_column_is_asked_for)
{
    struct export export = {SITE_CANVAS,
                            "Student,ID,HW 1 (11),HW 10 (12)\nOne,1,,\n",
                            NULL,
                            {grade_of("1", "", SITE_CANVAS, 80)}};
    assert_contains(export_text(export), "Give --column with one of \"HW 1 (11)\", \"HW 10 (12)\"");
    export.column = "hw";
    assert_contains(export_text(export), "Give --column");
    export.column = "hw 1";
    assert_contains(export_text(export), "One,1,80,\n");
    export.column = "hw 10";
    assert_contains(export_text(export), "One,1,,80\n");
    export.column = "HW 1 (11)";
    assert_contains(export_text(export), "One,1,80,\n");
    export.column = "ID";
    assert_contains(export_text(export), "cannot take grades");
    export = (struct export){SITE_BLACKBOARD, export.sheet, NULL, {export.grades[0]}};
    assert_contains(export_text(export), "check --format");
}
END_TEST

START_TEST(only_scores_are_written_and_the_rest_is_listed)
{
    struct export export = {
        SITE_MOODLE,
        "Identifier,Full name,Grade,Maximum Grade\nParticipant 1,One,3.00,7\nParticipant "
        "2,Two,5,7\n"
        "Participant 3,Three,,7\nParticipant 4,Four,,7\n",
        NULL,
        {grade_of("1", "One", SITE_MOODLE, 33.3), grade_of("2", "Two", SITE_MOODLE, NAN),
         grade_of("3", "Three", SITE_MOODLE, NAN), grade_of("9", "Four", SITE_MOODLE, 50)}};
    export.grades[2].state = GRADE_EXCUSED;
    ck_assert_str_eq(
        export_text(export),
        "Identifier,Full name,Grade,Maximum Grade\nParticipant 1,One,2.33,7\nParticipant "
        "2,Two,5,7\n"
        "Participant 3,Three,,7\nParticipant 4,Four,,7\n"
        "Filled 1 of 4 rows in the column \"Grade\", scaled from 100 to 7.\n"
        "The sheet held another grade, now replaced (1):\n  1  One  3.00, now 2.33\n"
        "Excused, which this sheet cannot say: left as they were (1):\n  3  Three\n"
        "Not graded yet: left as they were (1):\n  2  Two\n"
        "In the sheet but not in the run: left as they were (1):\n  4  Four  (line 5)\n"
        "In the run but not in the sheet: their grades are NOT in it (1):\n  9  Four\n");
}
END_TEST

START_TEST(a_maximum_in_full_width_digits_scales_the_score)
{
    struct export export = {SITE_CANVAS,
                            "Student,ID,Gemm (1)\nPoints Possible,,１０\nOne,1,\n",
                            NULL,
                            {grade_of("1", "", SITE_CANVAS, 80)}};
    assert_contains(export_text(export), "One,1,8\n");
}
END_TEST

START_TEST(the_sites_excusal_yields_only_to_an_override)
{
    struct export export = {
        SITE_CANVAS,
        "Student,ID,Gemm (1)\nOne,1,EX\nTwo,2,EX\n",
        NULL,
        {grade_of("1", "", SITE_CANVAS, 0), grade_of("2", "", SITE_CANVAS, 70)}};
    export.grades[1].override = 70;
    assert_contains(export_text(export), "One,1,EX\nTwo,2,70\n");
    assert_contains(export_text(export), "Excused in the sheet");
}
END_TEST

START_TEST(rows_match_by_other_ids_but_never_by_another_sites_number)
{
    struct export export = {
        SITE_CANVAS,
        "Student,ID,SIS User ID,SIS Login ID,Gemm (1)\nOne,7,0042,one,\nTwo,42,5,Two,\n",
        NULL,
        {grade_of("42", "", SITE_PLAIN, 10), grade_of("two", "", SITE_GITHUB, 20)}};
    assert_contains(export_text(export), "One,7,0042,one,10\nTwo,42,5,Two,20\n");
    export = (struct export){SITE_CANVAS, export.sheet, NULL, {grade_of("7", "", SITE_MOODLE, 10)}};
    assert_contains(export_text(export), "no row of");
}
END_TEST

START_TEST(moodle_rows_match_by_a_name_that_nobody_shares)
{
    struct export export = {
        SITE_MOODLE,
        "ID,Vollständiger Name,Bewertung,Bestwertung\nTeilnehmer/in1,Étudiant Un,,\"10,00\"\n"
        "Teilnehmer/in2,Twin,,\"10,00\"\nTeilnehmer/in3,Twin,,\"10,00\"\n",
        NULL,
        {grade_of("s1", "Un, Étudiant", SITE_PLAIN, 85), grade_of("s2", "Twin", SITE_PLAIN, 20)}};
    assert_contains(
        export_text(export),
        "Étudiant Un,\"8,5\",\"10,00\"\nTeilnehmer/in2,Twin,,\"10,00\"\nTeilnehmer/in3,Twin,,");
    assert_contains(export_text(export), "Matched by name alone (1):\n  s1");
    export.sheet = "Identifier,Full name,Grade\nParticipant 1,Two,\nParticipant 2,One,\n";
    export.grades[0] = grade_of("1", "One", SITE_PLAIN, 10);
    export.grades[1] = grade_of("2", "Two", SITE_PLAIN, 20);
    assert_contains(export_text(export), "Participant 1,Two,20\nParticipant 2,One,10\n");
}
END_TEST

START_TEST(a_maximum_that_cannot_be_read_stops_the_export)
{
    struct export export = {SITE_MOODLE,
                            "Identifier,Grade,Maximum Grade\nParticipant 1,,ten\n",
                            NULL,
                            {grade_of("1", "", SITE_MOODLE, 80)}};
    assert_contains(export_text(export), "line 2: the maximum grade: \"ten\" is not a number");
    export.sheet = "Identifier,Grade,Maximum Grade\nParticipant 1,,\n";
    assert_contains(export_text(export), "line 2: the maximum grade is blank");
    export.sheet = "Identifier,Grade,Scale\nParticipant 1,,Good\n";
    assert_contains(export_text(export), "scale of words");
}
END_TEST

START_TEST(feedback_names_are_safe_on_any_system)
{
    static const char *const cases[][2] = {{"s.one@example.org", "s.one@example.org.txt"},
                                           {"../../x", "x.txt"},
                                           {"-rf a:b\\c", "rf-a-b-c.txt"},
                                           {"..", "student.txt"},
                                           {"NUL", "student-NUL.txt"},
                                           {"학생", "학생.txt"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct grade grade = grade_of(cases[i][0], "", SITE_PLAIN, 0);
        ck_assert_str_eq(test_keep(feedback_own_name(&grade)), cases[i][1]);
    }
    struct grade grade = grade_of("12", "Student_99/One", SITE_MOODLE, 0);
    ck_assert_str_eq(test_keep(feedback_site_name(&grade, NULL).name),
                     "Student-99-One_12_assignsubmission_file_feedback.txt");
}
END_TEST

START_TEST(canvas_takes_feedback_back_under_its_own_numbers)
{
    static const char *const cases[][3] = {
        {"12", "one_12_345_kernel.cl", "feedback-12_12_345_report.txt"},
        {"12", "hw_1_2/one_LATE_12_345_work_6_7_.ZIP/kernel.cl", "feedback-12_12_345_report.zip"},
        {"12", "team_1_12_345_work.tar-1.gz/kernel.cl", "feedback-12_12_345_report.tar.gz"},
        {"aB3xZ", "LATE_anon_aB3xZ_345_kernel.cl", "anon_aB3xZ_345_report.txt"},
    };
    struct grade grade = grade_of(cases[_i][0], "", SITE_CANVAS, 0);
    struct attempt attempt = {.site = SITE_CANVAS, .origin = (char *)cases[_i][1]};
    ck_assert_str_eq(test_keep(feedback_site_name(&grade, &attempt).name), cases[_i][2]);
}
END_TEST

void tests_add(TCase *tests)
{
    tcase_add_test(tests, an_unclear_column_is_asked_for);
    tcase_add_test(tests, only_scores_are_written_and_the_rest_is_listed);
    tcase_add_test(tests, a_maximum_in_full_width_digits_scales_the_score);
    tcase_add_test(tests, the_sites_excusal_yields_only_to_an_override);
    tcase_add_test(tests, rows_match_by_other_ids_but_never_by_another_sites_number);
    tcase_add_test(tests, moodle_rows_match_by_a_name_that_nobody_shares);
    tcase_add_test(tests, a_maximum_that_cannot_be_read_stops_the_export);
    tcase_add_loop_test(tests, canvas_takes_feedback_back_under_its_own_numbers, 0, 4);
    tcase_add_test(tests, feedback_names_are_safe_on_any_system);
}
