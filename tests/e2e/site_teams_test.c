/* Each site's teams, from the download to the filled sheet and the feedback. */
#include "tests/support/site_run.h"

#define grader(command, ...) test_run(GRADER, command, scratch_path("run"), __VA_ARGS__)
#define assert_scores(wanted) ck_assert_str_eq(site_run_scores(), wanted)

#define DUE ", \"late\": {\"due\": \"2026-03-14 23:59\", \"penalty_per_day\": 0.1}"

static const char *feedback_of(const char *name)
{
    assert_exit(grader("feedback", "--out", scratch_path("back")), 0);
    return test_read(scratch_path(test_format("back/%s", name)));
}

/* Red's number as a group is that of a participant who is in Blue. */
#define WORKSHEET(one, two, three, comment)                                              \
    "Identifier,Full name,Email address,Status,Group,Grade,Maximum Grade,Last modified " \
    "(submission),Last modified (grade),Feedback comments\n"                             \
    "Participant 10,Student One,s1@example.org,Submitted,Red team," one                  \
    ",10,2026-03-14 20:00,-,\n"                                                          \
    "Participant 11,Student Two,s2@example.org,Submitted,Red team," two                  \
    ",10,2026-03-14 20:00,-," comment "\n"                                               \
    "Participant 12,Student Three,s3@example.org,Submitted,Blue team," three             \
    ",10,2026-03-15 20:00,-,\n"

#define NAMES_ROSTER "id,name,moodle\ns1,Student One,10\ns2,Student Two,11\ns3,Student Three,12\n"

static void moodle_take(void)
{
    site_run_make(DUE);
    site_run_download({"Red team_12_assignsubmission_file/kernel.cl", KERNEL_AT(100)},
                      {"Blue team_13_assignsubmission_file/kernel.cl", KERNEL_AT(50)});
}

START_TEST(moodles_worksheet_says_who_is_in_a_group)
{
    moodle_take();
    const char *sheet = scratch_write("run/sheet.csv", WORKSHEET("", "", "", ""));
    assert_scores("10=100 11=100 12=72");
    ck_assert_str_eq(grader("export", "--format", "moodle").out, WORKSHEET("10", "10", "7.2", ""));
    scratch_write("run/roster.csv", NAMES_ROSTER);
    assert_scores("s1=100 s2=100 s3=72");
    assert_contains(feedback_of("Red team_12_assignsubmission_file_feedback.txt"),
                    "Moodle shows this as 10 of 10");

    scratch_write("run/overrides.csv", "id,adjust,comment\ns2,-5,No <b>report</b>\n");
    ck_assert_str_eq(grader("export", "--format", "moodle", "--sheet", sheet).out,
                     WORKSHEET("10", "9.5", "7.2", "\"No &lt;b&gt;report&lt;/b&gt;\""));
    assert_contains(feedback_of("s2.txt"), "Moodle shows this as 9.5 of 10");
    const char *shared = feedback_of("Red team_12_assignsubmission_file_feedback.txt");
    assert_contains(shared, "each of you has your own");
    assert_lacks(shared, "report</b>");
}
END_TEST

START_TEST(the_rosters_teams_serve_for_moodles_groups)
{
    moodle_take();
    scratch_write("run/roster.csv", "id,name,team\ns1,Student One,Red_team\ns2,Student Two,red "
                                    "team\ns3,Student Three,Blue team\n");
    assert_scores("s1=100 s2=100 s3=80");
    const char *sheet = scratch_write("sheet.csv", WORKSHEET("", "", "", ""));
    ck_assert_str_eq(grader("export", "--format", "moodle", "--sheet", sheet).out,
                     WORKSHEET("10", "10", "8", ""));
}
END_TEST

START_TEST(a_moodle_group_that_nothing_names_is_given_to_nobody)
{
    moodle_take();
    const char *sheet = scratch_write("sheet.csv", WORKSHEET("", "", "", ""));
    for (int has_roster = 0; has_roster < 2; has_roster++) {
        if (has_roster)
            scratch_write("run/roster.csv", NAMES_ROSTER);
        struct finished refused = grader("export", "--format", "moodle", "--sheet", sheet);
        assert_exit(refused, 2);
        assert_contains(refused.err,
                        "\"Red team\" is a team, and the run does not know its students");
    }
    assert_contains(site_run_scores(), "Red team=100 s1=0 s2=0 s3=0");
    assert_contains(site_run_warnings(), "\"Red team\" is not the name of Moodle's student 12");
}
END_TEST

#define CHINESE_WORKSHEET(one, two)                                                                                                     \
    "識別碼,全名,電子郵件信箱,狀態,群組,成績,最高成績,可以變更成績,最後修改的(作業),最後修改的(" \
    "得分),回饋評論\n"                                                                                                            \
    "參與者10,學生甲,s1@example.org,已繳交,紅隊," one                                                                                   \
    ",20.00,是,2026年 03月 15日(週日) 08:00,-,\n"                                                                                 \
    "參與者11,學生乙,s2@example.org,已繳交,紅隊," two                                                                                   \
    ",20.00,是,2026年 03月 15日(週日) 08:00,-,\n"

#define CATALAN_WORKSHEET(one, two)                                                            \
    "Identificador,Nom complet,Estat,Grup,Qualificació,Qualificació màxima,Es pot "         \
    "canviar,Darrera modificació (tramesa),Darrera modificació (qualificació),Comentaris\n" \
    "Participant 10,Estudiant U,Tramès,紅隊," one                                              \
    ",\"20,00\",Sí,\"diumenge, 15 de març 2026, 08:00\",-,\n"                                \
    "Participant 11,Estudiant Dos,Tramès,紅隊," two                                            \
    ",\"20,00\",Sí,\"diumenge, 15 de març 2026, 08:00\",\"dimecres, 1 d’abril 2026, 08:00\",\n"

START_TEST(a_worksheet_is_read_in_any_language)
{
    static const char *const sheets[][2] = {
        {CHINESE_WORKSHEET("", ""), CHINESE_WORKSHEET("18", "18")},
        {CATALAN_WORKSHEET("", ""), CATALAN_WORKSHEET("18", "18")}};
    site_run_make(DUE);
    site_run_download({"紅隊_11_assignsubmission_file/kernel.cl", KERNEL_AT(100)});
    scratch_write("run/sheet.csv", sheets[_i][0]);
    ck_assert_str_eq(grader("export", "--format", "moodle").out, sheets[_i][1]);
    scratch_write("run/roster.csv", sheets[_i][0]);
    assert_scores("10=90 11=90");
}
END_TEST

#define CANVAS_SHEET(one, two, three)                                                      \
    "Student,ID,SIS User ID,SIS Login ID,Section,SGEMM (12)\n    Points Possible,,,,,50\n" \
    "\"One, Student\",101,s1,,A," one "\n\"Two, Student\",102,s2,,A," two                  \
    "\n\"Three, Student\",103,s3,,A," three "\n"

START_TEST(canvas_groups_come_from_the_roster)
{
    site_run_make("");
    site_run_download(
        {"team_1_101_5001_work.zip", .file = archive_of("work.zip", {"kernel.cl", KERNEL_AT(100)})},
        {"gemm_103_5002_kernel.cl", KERNEL_AT(50)});
    const char *sheet = scratch_write("run/sheet.csv", CANVAS_SHEET("", "", ""));
    scratch_write("run/roster.csv", "id\ns1\ns2\ns3\n");
    assert_scores("s1=100 s2=0 s3=80");
    assert_contains(site_run_warnings(), "give the roster a column \"team\"");
    const char *rosters[] = {"id,team\ns1,A\ns2,A\ns3,B\n",
                             "name,canvas_user_id,user_id,group_name\nOne,101,s1,Team "
                             "1\nTwo,102,s2,Team 1\nThree,103,s3,GEMM\n"};
    for (size_t i = 0; i < COUNT_OF(rosters); i++) {
        scratch_write("run/roster.csv", rosters[i]);
        ck_assert_str_eq(site_run_warnings(), "");
        ck_assert_str_eq(grader("export", "--format", "canvas", "--sheet", sheet).out,
                         CANVAS_SHEET("50", "50", "40"));
    }
    assert_contains(feedback_of("s2.txt"), "Canvas shows this as 50 of 50");
    assert_contains(archive_first_text(scratch_path("back/feedback-Team-1_101_5001_report.zip")),
                    "Score:      100 of 100");

    struct finished unscaled =
        grader("export", "--format", "canvas", "--sheet", sheet, "--unscaled");
    ck_assert_str_eq(unscaled.out, CANVAS_SHEET("100", "100", "80"));
    assert_contains(unscaled.err, "Above the sheet's maximum");
    assert_contains(grader("show", "s3", "--feedback").out, "Canvas shows this as 80 of 50");
}
END_TEST

#define GRADESCOPE_SHEET                                                                       \
    "First Name,Last Name,SID,Email,Total Score,Max Points,Status,Submission ID,Submission "   \
    "Time,Lateness (H:M:S)\n"                                                                  \
    "Student,One,s1,one@example.org,,100,Ungraded,55,2026-03-14 20:00:00 -0700,00:00:00\n"     \
    "Student,Two,,s2@example.org,,100,Ungraded,55,2026-03-14 20:00:00 -0700,00:00:00\n"        \
    "Student,Three,s3,three@example.org,,100,Ungraded,56,2026-03-14 10:00:00 -0700,00:00:00\n" \
    "Student,Four,s4,four@example.org,,100,Missing\n"

#define METADATA                                                                                \
    "---\nsubmission_55:\n  :submitters:\n  - :name: Student One\n    :sid: 's1'\n    :email: " \
    "one@example.org\n"                                                                         \
    "  - :name: Student Two\n    :sid: \n    :email: s2@example.org\n  :created_at: &1 "        \
    "2026-03-15 03:00:00.123456000 Z\n"                                                         \
    "  :history:\n  - :created_at: *1\n"                                                        \
    "submission_56:\n  :submitters:\n  - :name: Student Three\n    :sid: s3\n  :created_at: "   \
    "2026-03-14 10:00:00.000000000 -07:00\n"

START_TEST(gradescopes_partners_come_from_its_metadata_or_its_sheet)
{
    site_run_make(DUE);
    site_run_download({"export/submission_55/kernel.cl", KERNEL_AT(100)},
                      {"export/submission_56/kernel.cl", KERNEL_AT(50)},
                      {_i == 0 ? "export/submission_metadata.yml" : NULL, .text = METADATA});
    if (_i == 0)
        assert_scores("s1=90 s2@example.org=90 s3=80");
    scratch_write("run/roster.csv", "id\ns1\ns2\ns3\ns4\n");
    if (_i > 0)
        scratch_write(_i == 1 ? "run/sheet.csv" : "run/times.csv", GRADESCOPE_SHEET);
    if (_i == 2)
        scratch_write("run/roster.csv", "id,gradescope\ns1,55\ns2,55\ns3,56\ns4,\n");
    assert_scores("s1=90 s2=90 s3=80 s4=0");
    assert_contains(feedback_of("s2.txt"), "Team:       team-");
}
END_TEST

START_TEST(a_folder_or_a_repository_may_have_a_teams_name)
{
    site_run_make("");
    site_run_download(
        {_i == 0 ? "Red team/kernel.cl" : "hw-submissions/hw-red-team/kernel.cl", KERNEL_AT(100)},
        {_i == 0 ? "s3/kernel.cl" : "hw-submissions/hw-s3/kernel.cl", KERNEL_AT(50)});
    scratch_write("run/roster.csv", "id,team\ns1,Red team\ns2,Red team\ns3,none\ns4,none\n");
    assert_scores("s1=100 s2=100 s3=80 s4=0");
}
END_TEST

START_TEST(the_roster_settles_a_name_with_two_readings)
{
    site_run_make("");
    site_run_download({"HW_maths_ann_attempt_2026-03-14-09-00-00_kernel.cl", KERNEL_AT(100)},
                      {"HW_maths_bo_attempt_2026-03-14-09-00-00_kernel.cl", KERNEL_AT(50)});
    scratch_write("run/roster.csv", "id\nmaths_ann\nmaths_bo\n");
    assert_scores("maths_ann=100 maths_bo=80");
}
END_TEST

START_TEST(the_plain_export_has_parts_days_and_comments)
{
    site_run_make(", \"parts\": [{\"name\": \"report\", \"points\": 20}], \"late\": {\"due\": "
                  "\"2026-03-14 23:59\", \"penalty_per_day\": 0.1}");
    site_run_download({"s1.cl", KERNEL_AT(100)}, {"s2.cl", KERNEL_AT(50)});
    scratch_write("run/roster.csv", "id,team,section,free_days\ns1,Red,A,1\ns2,,B,\n");
    scratch_write("run/times.csv", "id,time\ns1,2026-03-16 10:00\ns2,2026-03-14 10:00\n");
    scratch_write("run/overrides.csv", "id,Report,adjust,comment\ns1,18,-2,=Good\n");
    const char *csv = grader("export", "--format", "csv").out;
    assert_contains(csv, ",review,team,section,free_days_used,adjust,comment,report\ns1,1,106,");
    assert_contains(csv, ",2,10,,,Red,A,1,-2,'=Good,18\n");
    struct finished filled = grader("export", "--format", "csv", "--sheet",
                                    scratch_write("own.csv", "id,Score (%)\ns1,\ns2,\n"));
    ck_assert_str_eq(filled.out, "id,Score (%)\ns1,88.33\ns2,\n");
    assert_contains(filled.err, "no mark yet: left as they were (1):\n  s2");
}
END_TEST

void tests_add(TCase *tests)
{
    tcase_add_test(tests, moodles_worksheet_says_who_is_in_a_group);
    tcase_add_test(tests, the_rosters_teams_serve_for_moodles_groups);
    tcase_add_test(tests, a_moodle_group_that_nothing_names_is_given_to_nobody);
    tcase_add_loop_test(tests, a_worksheet_is_read_in_any_language, 0, 2);
    tcase_add_test(tests, canvas_groups_come_from_the_roster);
    tcase_add_loop_test(tests, gradescopes_partners_come_from_its_metadata_or_its_sheet, 0, 3);
    tcase_add_loop_test(tests, a_folder_or_a_repository_may_have_a_teams_name, 0, 2);
    tcase_add_test(tests, the_roster_settles_a_name_with_two_readings);
    tcase_add_test(tests, the_plain_export_has_parts_days_and_comments);
}
