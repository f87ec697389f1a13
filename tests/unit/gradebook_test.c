/* Results and policy in, grades out. */
#include "grader/admit/admit.h"
#include "grader/score/explain.h"
#include "grader/score/feedback.h"
#include "grader/score/standings.h"
#include "tests/support/book.h"

#include <math.h>

#define LATE_RULE                                                                    \
    ", \"late\": {\"due\": \"2026-03-10 23:59\", \"cutoff\": \"2026-03-13 23:59\", " \
    "\"time_zone\": \"+09:00\", \"grace_minutes\": 10, \"penalty_per_day\": 0.1}"

static const struct classmate_result students[] = {
    {"fast", 100},
    {"twin", 99.5},
    {"slow", 50},
    {"edge", 100, "secret", VERDICT_WRONG_ANSWER},
    {"racy", 100, "aligned", VERDICT_RACE},
    {"unlucky", 100, "odd", VERDICT_SYSTEM_ERROR},
    {0},
};

typedef bool grade_writer(const struct gradebook *, const struct grade *, struct buffer *,
                          struct error *);

static const char *text_for(grade_writer *write, const char *id)
{
    struct buffer out = buffer_with_cap(FEEDBACK_LONGEST);
    struct error error;
    assert_ok(write(book, grade_for(id), &out, &error), error);
    const char *text = test_format("%s", buffer_text(&out));
    buffer_free(&out);
    return text;
}

static void admission_make(const struct admission *admission)
{
    struct store store;
    struct error error;
    assert_ok(store_open(&store, scratch_path("run"), STORE_WRITE, &error) &&
                  admission_apply(admission, &store, &error),
              error);
    store_close(&store);
    book_reload();
}

static void download_admit(const char *folder)
{
    admission_make(&(struct admission){scratch_path(folder)});
}

START_TEST(scores_and_ranks_follow_the_results)
{
    class_run(class_assignment(CLASS_BASELINE), students);
    book_reload();
    assert_grade("fast", 1, 100);
    assert_grade("twin", 1, 99.8);
    assert_grade("slow", 3, 80);
    assert_grade("edge", 0, 90);
    assert_grade("racy", 0, 30);
    ck_assert_int_eq(grade_for("unlucky")->state, GRADE_UNGRADED);
    ck_assert_double_nan(grade_for("unlucky")->score);
    ck_assert_str_eq(book->grades[3].id, "edge");
    ck_assert_ptr_eq(gradebook_find(book, "FAST"), &book->grades[0]);
    struct error error;
    ck_assert(!gradebook_check_whole(book, &error));
    ck_assert_int_eq(error.kind, ERROR_SYSTEM);
    ck_assert(!gradebook_require(book, "slwo", &error));
    assert_contains(error.message, "did you mean \"slow\"");
}
END_TEST

START_TEST(without_a_baseline_nobody_has_a_score)
{
    class_run(class_assignment(""), students);
    book_reload();
    for (size_t i = 0; i < book->count; i++)
        ck_assert_double_nan(book->grades[i].score);
}
END_TEST

START_TEST(a_policy_edit_rescores_and_a_case_edit_does_not_mix)
{
    class_run(class_assignment(CLASS_BASELINE), students);
    g_autoptr(GString) text = g_string_new(class_assignment(CLASS_BASELINE));
    g_string_replace(text, "\"points\": 30", "\"points\": 35", 1);
    scratch_write("run/assignment.json", text->str);
    book_reload();
    assert_grade("slow", 3, 85);

    g_string_replace(text, "9x6x11", "9x6x13", 1);
    scratch_write("run/assignment.json", text->str);
    book_reload();
    ck_assert_int_eq(grade_for("slow")->state, GRADE_UNGRADED);
    assert_contains(warnings(), "earlier results do not count");
}
END_TEST

START_TEST(times_extensions_and_overrides_apply)
{
    class_run(class_assignment(CLASS_BASELINE LATE_RULE), students);
    scratch_write("run/times.csv", "id,time\nfast,2026-03-12 08:00\ntwin,2026-03-15 08:00\n"
                                   "slow,2026-03-11 00:05\nedge,2026-03-15 08:00\n");
    scratch_write("run/overrides.csv", "id,extension,excused,score,reason\nedge,4 days,,,ill\n"
                                       "racy,,yes,,away\nunlucky,,,77,by hand\nghost,,,1,typo\n");
    book_reload();
    assert_grade("fast", 1, 80);
    assert_grade("twin", 0, 0);
    assert_grade("slow", 2, 80);
    assert_grade("edge", 0, 81);
    assert_grade("unlucky", 0, 77);
    ck_assert_int_eq(grade_for("racy")->state, GRADE_EXCUSED);
    ck_assert_double_nan(grade_for("racy")->score);
    assert_contains(warnings(), "\"ghost\"");
    assert_contains(warnings(), "no recorded time, and so no late penalty: 2");
    assert_contains(text_for(explain_grade, "fast"), "2 days begun, at 10% a day: 20 of 100");
    assert_contains(text_for(explain_grade, "slow"), "50.0% of the baseline's 100");
    assert_contains(text_for(gradebook_feedback, "unlucky"), "by hand");

    assert_lacks(warnings(), "far from");
    scratch_write("run/times.csv", "id,time\nfast,2025-03-12 08:00\n");
    book_reload();
    assert_contains(warnings(), "far from the deadline");
}
END_TEST

START_TEST(the_roster_drops_nobody)
{
    class_run(class_assignment(CLASS_BASELINE), students);
    scratch_write("run/roster.csv", "id,name,github\n1,Étudiant Un,fast\n2,학생 일,absent\n");
    book_reload();
    ck_assert_uint_eq(book->count, 7);
    assert_grade("1", 1, 100);
    ck_assert_ptr_eq(grade_for("fast"), grade_for("1"));
    struct error error;
    ck_assert(!gradebook_require(book, "일학생", &error));
    assert_contains(error.message, "did you mean \"2\"");
    assert_grade("2", 0, 0);
    ck_assert_int_eq(grade_for("2")->state, GRADE_MISSING);
    ck_assert(grade_for("slow")->review[REVIEW_NOT_IN_ROSTER]);
    ck_assert(!grade_for("1")->review[REVIEW_NOT_IN_ROSTER]);
}
END_TEST

START_TEST(a_strangers_site_id_takes_nobodys_grade)
{
    class_run(class_assignment(CLASS_BASELINE), students);
    scratch_write("run/roster.csv", "id,name,canvas id\n501,Student One,900\n");
    scratch_write("canvas/stranger_501_77_kernel.cl", "__kernel void sgemm() {}");
    download_admit("canvas");
    ck_assert_int_eq(grade_for("501")->state, GRADE_MISSING);
    ck_assert(grade_for("canvas-501")->review[REVIEW_NOT_IN_ROSTER]);
}
END_TEST

START_TEST(moodles_numbers_take_nobodys_grade_or_time)
{
    class_run(class_assignment(CLASS_BASELINE LATE_RULE), students);
    scratch_write("run/roster.csv", "id,name\n1,Etudiant Un\n2,학생이\n3,Student Three\n");
    scratch_write("run/sheet.csv",
                  "Identifier,Last modified (submission)\n"
                  "Participant 2,2026-03-12 08:00\nParticipant 1,2026-03-09 08:00\n");
    scratch_write("moodle/Un Étudiant_2_assignsubmission_file/kernel.cl", "/* one */");
    scratch_write("moodle/생이 학_1_assignsubmission_file/kernel.cl", "/* two */");
    scratch_write("moodle/Other Name_3_assignsubmission_file/kernel.cl", "/* three */");
    download_admit("moodle");
    ck_assert_str_eq(grade_for("1")->site_id, "2");
    ck_assert_int_eq(grade_for("1")->late.days, 2);
    ck_assert_str_eq(grade_for("2")->site_id, "1");
    ck_assert_int_eq(grade_for("2")->late.days, 0);
    ck_assert_int_eq(grade_for("3")->state, GRADE_MISSING);
    assert_contains(warnings(), "\"Other Name\" is not the name of Moodle's student 3");
}
END_TEST

START_TEST(the_sites_sheet_links_its_ids_to_the_roster)
{
    class_run(class_assignment(CLASS_BASELINE), (struct classmate_result[]){{"s0", 50}, {0}});
    scratch_write("run/roster.csv",
                  "id,email\ns0,\ns1,\n12,two@example.org\ns3,three@example.org\n");
    scratch_write("canvas/one_11_77_kernel.cl", "/* one */");
    scratch_write("canvas/three_13_78_kernel.cl", "/* three */");
    download_admit("canvas");
    assert_contains(warnings(), "column headed \"canvas\", or give the site's grade sheet");
    scratch_write("run/sheet.csv", "Student,ID,SIS User ID,SIS Login ID\nPoints Possible,,,\n"
                                   "One,11,,s1\nThree,13,,three@example.org\n");
    book_reload();
    ck_assert_str_eq(grade_for("s1")->site_id, "11");
    ck_assert_str_eq(grade_for("s3")->site_id, "13");
    ck_assert_uint_eq(book->count, 4);
}
END_TEST

START_TEST(an_id_is_found_within_a_name_that_a_student_chose)
{
    class_run(class_assignment(CLASS_BASELINE), (struct classmate_result[]){{"hw1_s101 (2)", 50},
                                                                            {"2026-17_학생", 50},
                                                                            {"Three Student", 50},
                                                                            {"s104_s105", 50},
                                                                            {"park_2", 50},
                                                                            {0}});
    scratch_write("run/roster.csv",
                  "id,name\ns101,\n2026-17,\ns103,Student Three\ns104,\ns105,\npark,\n2,\n");
    book_reload();
    static const char *const found[] = {"s101", "2026-17", "s103"};
    for (size_t i = 0; i < COUNT_OF(found); i++) {
        assert_grade(found[i], 1, 80);
        ck_assert(grade_for(found[i])->review[REVIEW_INTAKE_CHOICE]);
    }
    ck_assert(grade_for("s104_s105")->review[REVIEW_NOT_IN_ROSTER]);
    ck_assert(grade_for("park_2")->review[REVIEW_NOT_IN_ROSTER]);
}
END_TEST

START_TEST(times_in_names_follow_an_edited_zone)
{
    class_run(class_assignment(CLASS_BASELINE), students);
    scratch_write("site/HW_s9_attempt_2026-03-10-23-00-00_kernel.cl", "/* on time */");
    scratch_write("site/HW_s9_attempt_2026-03-11-10-00-00_report.pdf", "%PDF");
    download_admit("site");
    scratch_write("run/assignment.json", class_assignment(CLASS_BASELINE LATE_RULE));
    book_reload();
    ck_assert_str_eq(date_shown(grade_for("s9")->submitted, "+09:00").text,
                     "2026-03-10 23:00:00 +09:00");
    assert_contains(grade_for("s9")->notes, "Passed over a later attempt: no kernel");
    ck_assert(grade_for("s9")->review[REVIEW_INTAKE_CHOICE]);
}
END_TEST

START_TEST(an_override_that_does_nothing_is_pointed_out)
{
    class_run(class_assignment(CLASS_BASELINE LATE_RULE), students);
    scratch_write("run/times.csv", "id,time\nfast,2026-03-10 08:00\n");
    scratch_write("run/overrides.csv", "id,extension,slip days\nfast,2025-03-12,\nslow,,2\n");
    book_reload();
    assert_grade("fast", 1, 100);
    assert_contains(warnings(), "line 2 changes nothing for fast");
    assert_contains(warnings(), "line 3 gives slow no extension");
}
END_TEST

START_TEST(a_second_clone_with_only_the_courses_skeleton_does_not_count)
{
    class_run(class_assignment(CLASS_BASELINE), students);
    const char *skeleton = "__kernel void sgemm() {}";
    scratch_write("course/skeleton.cl", skeleton);
    struct admission admission = {
        .given[COPY_ASSIGNMENT] = scratch_write("course/assignment.json", class_assignment(""))};
    admission_make(&admission);
    scratch_write("hw-submissions/hw-one/kernel.cl", "__kernel void sgemm() { work(); }");
    scratch_write("hw-submissions/hw-one-1/kernel.cl", skeleton);
    download_admit("hw-submissions");
    ck_assert_str_eq(grade_for("one")->origin, "hw-one/kernel.cl");
    assert_contains(grade_for("one")->notes, "a later attempt: its kernel is the skeleton");
}
END_TEST

START_TEST(an_extension_changes_which_attempt_counts)
{
    class_run(class_assignment(CLASS_BASELINE LATE_RULE), students);
    scratch_write("first/HW_s9_attempt_2026-03-10-10-00-00_kernel.cl", "/* early */");
    download_admit("first");
    scratch_write("second/HW_s9_attempt_2026-03-15-10-00-00_kernel.cl", "/* late */");
    download_admit("second");
    assert_contains(grade_for("s9")->origin, "03-10");
    assert_contains(grade_for("s9")->notes, "a later attempt: it came after the cut-off");
    assert_grade("slow", 3, 80);

    scratch_write("run/overrides.csv", "id,extension\ns9,2026-03-16\n");
    book_reload();
    assert_contains(grade_for("s9")->origin, "03-15");
    ck_assert_int_eq(grade_for("s9")->late.days, 0);
}
END_TEST

START_TEST(work_marked_late_does_not_undo_work_with_no_time)
{
    class_run(class_assignment(CLASS_BASELINE LATE_RULE), students);
    scratch_write("first/one_11_77_kernel.cl", "/* on time */");
    download_admit("first");
    scratch_write("second/one_LATE_11_78_kernel.cl", "/* late */");
    download_admit("second");
    assert_contains(grade_for("11")->origin, "LATE");
    scratch_write("run/times.csv", "id,time\n11,2026-03-20 08:00\n");
    download_admit("second");
    ck_assert_str_eq(grade_for("11")->origin, "one_11_77_kernel.cl");
    ck_assert(!grade_for("11")->late.past_cutoff);
}
END_TEST

START_TEST(work_after_the_cutoff_does_not_undo_work_before_it)
{
    class_run(class_assignment(CLASS_BASELINE LATE_RULE), students);
    scratch_write("run/times.csv", "id,time\nslow,2026-03-10 08:00\n");
    scratch_write("download/slow/kernel.cl", "/* newer */");
    download_admit("download");
    ck_assert_int_eq(grade_for("slow")->state, GRADE_UNGRADED);
    assert_contains(grade_for("slow")->notes, "its listed time has not");

    scratch_write("run/times.csv", "id,time\nslow,2026-03-20 08:00\n");
    download_admit("download");
    assert_grade("slow", 3, 80);
    ck_assert_uint_eq(gradebook_manifest(book)->attempts->len, 7);
    assert_lacks(grade_for("slow")->notes, "listed time");

    scratch_write("run/times.csv", "id,time\nfast,2026-03-10 08:00\n");
    book_reload();
    ck_assert_int_eq(grade_for("slow")->state, GRADE_UNGRADED);
}
END_TEST

START_TEST(a_hidden_shape_is_for_staff_until_released)
{
    class_run(class_assignment(CLASS_BASELINE), students);
    book_reload();
    assert_contains(text_for(explain_grade, "edge"), "5×7×3");
    const char *feedback = text_for(gradebook_feedback, "edge");
    assert_contains(feedback, "wrong-answer");
    assert_contains(feedback, "90 of 100");
    assert_contains(feedback, "File:       edge/kernel.cl\n");
    assert_lacks(feedback, "5×7×3");
    assert_lacks(feedback, "5x7x3");
    assert_lacks(grade_for("edge")->message, "5x7x3");

    scratch_write("run/assignment.json",
                  class_assignment(CLASS_BASELINE ", \"release_hidden\": true"));
    book_reload();
    assert_contains(grade_for("edge")->message, "5x7x3");
}
END_TEST

START_TEST(names_stay_text_in_the_ranking)
{
    class_run(class_assignment(CLASS_BASELINE), students);
    scratch_write("run/roster.csv", "id,name\nfast,\033[2J%s\"\nslow,학생 일\n");
    book_reload();
    struct buffer out = buffer_with_cap(MIB);
    standings_write(book, &out);
    assert_lacks(buffer_text(&out), "\033");
    assert_contains(buffer_text(&out), "학생 일");
    buffer_clear(&out);
    struct error error;
    assert_ok(standings_write_json(book, &out, &error), error);
    const cJSON *json = test_json(buffer_text(&out));
    buffer_free(&out);
    ck_assert_str_eq(json_text_at(json, "device.name"), "Test CPU");
    ck_assert_double_eq(json_number_at(json, "entries.2.gflops"), 50);
    ck_assert(cJSON_IsNull(json_at(json, "entries.3.rank")));
    ck_assert(cJSON_IsNull(json_at(json, "entries.5.score")));
}
END_TEST

void tests_add(TCase *tests)
{
    tcase_add_checked_fixture(tests, NULL, book_close);
    tcase_add_test(tests, scores_and_ranks_follow_the_results);
    tcase_add_test(tests, without_a_baseline_nobody_has_a_score);
    tcase_add_test(tests, a_policy_edit_rescores_and_a_case_edit_does_not_mix);
    tcase_add_test(tests, times_extensions_and_overrides_apply);
    tcase_add_test(tests, the_roster_drops_nobody);
    tcase_add_test(tests, a_strangers_site_id_takes_nobodys_grade);
    tcase_add_test(tests, moodles_numbers_take_nobodys_grade_or_time);
    tcase_add_test(tests, the_sites_sheet_links_its_ids_to_the_roster);
    tcase_add_test(tests, an_id_is_found_within_a_name_that_a_student_chose);
    tcase_add_test(tests, times_in_names_follow_an_edited_zone);
    tcase_add_test(tests, an_override_that_does_nothing_is_pointed_out);
    tcase_add_test(tests, a_second_clone_with_only_the_courses_skeleton_does_not_count);
    tcase_add_test(tests, an_extension_changes_which_attempt_counts);
    tcase_add_test(tests, work_marked_late_does_not_undo_work_with_no_time);
    tcase_add_test(tests, work_after_the_cutoff_does_not_undo_work_before_it);
    tcase_add_test(tests, a_hidden_shape_is_for_staff_until_released);
    tcase_add_test(tests, names_stay_text_in_the_ranking);
}
