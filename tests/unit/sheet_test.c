#include "grader/sheet/columns.h"
#include "grader/sheet/overrides.h"
#include "grader/sheet/roster.h"
#include "grader/sheet/times.h"
#include "grader/sheet/writer.h"
#include "tests/support/support.h"

#include <math.h>

static const char *encoded_write(const char *text, const char *encoding)
{
    size_t size = 0;
    char *bytes = test_keep(g_convert(text, -1, encoding, "UTF-8", NULL, &size, NULL));
    ck_assert_ptr_nonnull(bytes);
    return scratch_write_bytes("sheet.csv", bytes, size);
}

/* These give what was read, as text, or else the error's message. */
static const char *roster_described(const char *path)
{
    struct roster roster;
    struct error error;
    const char *text = "";
    bool ok = roster_load(&(struct sheet_file){path}, &roster, &error);
    for (size_t i = 0; ok && i < roster.count; i++)
        text = test_format("%s%s|%s|%s|%d\n", text, roster.students[i].id, roster.students[i].name,
                           roster.students[i].nickname, roster.students[i].off_board);
    roster_free(&roster);
    return test_format("%s", ok ? text : error.message);
}

static const char *overrides_described(const char *csv)
{
    static const struct assignment course = {.parts = {{"report", 20}}, .part_count = 1};
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    struct overrides overrides;
    struct error error;
    const char *text = "";
    bool ok = overrides_load(&(struct sheet_file){scratch_write("overrides.csv", csv),
                                                  .zone = "Europe/Paris", .warnings = warnings},
                             &course, &overrides, &error);
    for (const struct override *item = overrides.items;
         ok && item < overrides.items + overrides.count; item++)
        text = test_format(
            "%s%s|%s|%gh|%d|%g|%s\n", text, item->id, date_shown(item->due, "Europe/Paris").text,
            (double)item->extra_seconds / 3600, item->excused, item->score, item->reason);
    for (guint i = 0; i < warnings->len; i++)
        text = test_format("%swarning: %s\n", text, (const char *)warnings->pdata[i]);
    overrides_free(&overrides);
    return test_format("%s", ok ? text : error.message);
}

static const char *times_described(const char *csv)
{
    struct times times;
    struct error error;
    bool ok = times_load(&(struct sheet_file){scratch_write("times.csv", csv), .zone = ""},
                         TIMES_REQUIRED, &times, &error);
    const char *text = site_names[times.site];
    for (size_t i = 0; ok && i < times.count; i++)
        text = test_format("%s %s=%.16s", text, times.items[i].id,
                           date_shown(times.items[i].time, "").text);
    times_free(&times);
    return test_format("%s", ok ? text : error.message);
}

START_TEST(a_roster_reads_the_same_however_it_was_saved)
{
    static const char *const saved[][2] = {
        {"id,name,off_board\ns1,Étudiant Un,yes\ns2,Élève Deux,\n", "UTF-8"},
        {"\xef\xbb\xbfID;Name;Off board\r\ns1;Étudiant Un;TRUE\r\ns2;Élève Deux;FALSE\r\n;;\r\n",
         "UTF-8"},
        {"\xef\xbb\xbfid\tname\toff-board\r\ns1\tÉtudiant Un\tx\r\ns2\tÉlève Deux", "UTF-16LE"},
        {"id,name,leaderboard\rs1,Étudiant Un,no\rs2,Élève Deux,\r", "UTF-16BE"},
        {"sep=;\nClass list, spring\n\nname ; id ; opt out\n\"Étudiant\nUn\" ; s1 ; 1\n  "
         "\nÉlève\xc2\xa0"
         "Deux;s2;0\nTotal;;1\n",
         "CP1252"},
        {"Last Name,First Name,Username,hide\nUn,E\xcc\x81tudiant,s1,y\nDeux,Élève,s2,n\n",
         "UTF-8"},
    };
    for (size_t i = 0; i < COUNT_OF(saved); i++)
        ck_assert_str_eq(roster_described(encoded_write(saved[i][0], saved[i][1])),
                         "s1|Étudiant Un||1\ns2|Élève Deux||0\n");
    ck_assert_str_eq(
        roster_described(encoded_write("학번,이름,별명\n2026-1,학생 일,'=빠름\n", "CP949")),
        "2026-1|학생 일|=빠름|0\n");
}
END_TEST

START_TEST(an_encoding_is_named_or_else_told)
{
    static const char *const cases[][4] = {
        /* the name, how it was saved, --encoding, and the notice */
        {"Élève Un", "CP1252", "", "as CP1252, which gives \"Élève Un\""},
        {"학생 일", "CP949", "", "as CP949, which gives \"학생 일\""},
        {"Žák Čtyři", "CP1250", "CP1250", NULL},
        {"學生 功", "BIG5", "big5", NULL},
        {"Žák Čtyři", "UTF-8", "CP1250", NULL},
    };
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    struct sheet_file file = {
        encoded_write(test_format("id,name\ns1,%s\n", cases[_i][0]), cases[_i][1]), cases[_i][2],
        .warnings = warnings};
    struct roster roster;
    struct error error;
    assert_ok(roster_load(&file, &roster, &error), error);
    ck_assert_str_eq(roster.students[0].name, cases[_i][0]);
    ck_assert_uint_eq(warnings->len, cases[_i][3] != NULL);
    if (cases[_i][3])
        assert_contains((const char *)warnings->pdata[0], cases[_i][3]);
    roster_free(&roster);
}
END_TEST

START_TEST(a_doubtful_roster_is_refused_with_its_line)
{
    static const char *const cases[][2] = {
        {"", "is empty"},
        {"id,name\n", "lists no students"},
        {"s1,One\ns2,Two\n", "no column headed \"id\""},
        {"id,name\ns1,One\n\nS1,Two\n", "line 4: an earlier row has the id \"S1\""},
        {"id,name,canvas\ns1,One,7\ns2,Two,7\n", "line 3: an earlier row has the id \"7\""},
        {"id,name\r\ns1,\"One\r\ns2,\"Two\"\r\n", "line 2: a cell opens with a quotation mark"},
        {"id,name\ns1,One, Student\n", "line 2: 3 cells under 2 headings"},
        {"id,name\ns1,One\n,Two\n", "line 3: \"Two\" has no id"},
        {"id,name\n2.02612E+11,One\n", "has turned an id into"},
        {"id,ID\n1,2\n", "both headed"},
        {"id,off_bord\ns1,yes\n", "write \"off_board\""},
        {"id,off_board\ns1,maybe\n", "neither yes nor no"},
        {"PK\3\4", "save it as CSV"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(roster_described(scratch_write("roster.csv", cases[i][0])), cases[i][1]);
    const char *wide =
        test_format("id%s\ns1\n", (char *)test_keep(g_strnfill(TABLE_COLUMNS_MOST, ',')));
    assert_contains(roster_described(scratch_write("roster.csv", wide)), "more than 16384 columns");
}
END_TEST

START_TEST(a_sites_own_sheet_is_a_roster)
{
    static const char *const cases[][2] = {
        {"Student,ID,SIS User ID,SIS Login ID,Section,Gemm (1)\n    Points Possible,,,,,10\n\"One, "
         "Student\",7,2026001,one,A,\n",
         "7|One, Student||0\n"},
        {"Identifier,Full name,Email address,Grade\nParticipant 7,학생 일,one@example.org,\n",
         "7|학생 일||0\n"},
        {"identifier,github_username,github_id,name\n2026001,one,55,Student One\n",
         "2026001|Student One||0\n"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        ck_assert_str_eq(roster_described(scratch_write("roster.csv", cases[i][0])), cases[i][1]);
}
END_TEST

START_TEST(students_are_found_by_any_id_but_sites_never_mix)
{
    struct roster roster;
    struct error error;
    assert_ok(
        roster_load(
            &(struct sheet_file){scratch_write(
                "roster.csv",
                "id,name,canvas,moodle,github,email\n007,Étudiant Un,1,2,One,one@example.org\n"
                "s2,Student Two,2.0,Participant 1,,\ns3,Two Student,,,,\n")},
            &roster, &error),
        error);
    const struct roster_entry *one = &roster.students[0];
    ck_assert_ptr_eq(roster_find(&roster, SITE_PLAIN, "7"), one);
    ck_assert_ptr_eq(roster_find(&roster, SITE_PLAIN, "ONE@example.org"), one);
    ck_assert_ptr_eq(roster_find(&roster, SITE_GITHUB, "one"), one);
    ck_assert_ptr_eq(roster_find(&roster, SITE_CANVAS, "1"), one);
    ck_assert_ptr_eq(roster_find(&roster, SITE_CANVAS, "2"), one + 1);
    ck_assert_ptr_eq(roster_find(&roster, SITE_MOODLE, "1"), one + 1);
    ck_assert_ptr_eq(roster_find(&roster, SITE_BLACKBOARD, "S2"), one + 1);
    ck_assert_str_eq(test_keep(id_key("2,026,001")), "2026001");
    ck_assert_ptr_null(roster_find(&roster, SITE_CANVAS, "7"));
    ck_assert_ptr_null(roster_find(&roster, SITE_PLAIN, "1"));
    ck_assert_ptr_eq(roster_find_name(&roster, "UN, étudiant"), one);
    ck_assert_ptr_null(roster_find_name(&roster, "Student Two"));
    roster_free(&roster);
}
END_TEST

START_TEST(overrides_are_merged_by_student)
{
    ck_assert_str_eq(
        overrides_described(
            "id;extension;excused;score;reason\ns1;03/04/2026;;;ill\nS1;;;87,5;appeal\n"
            "s2;25/03/2026 12:00;no;;\ns3;1,5 days;;;\ns4;2;;EX;left\ns5;36h;yes;;\n"),
        "s1|2026-04-03 23:59:59 +02:00|0h|0|87.5|ill; appeal\ns2|2026-03-25 12:00:00 "
        "+01:00|0h|0|nan|\n"
        "s3||36h|0|nan|\ns4||48h|1|nan|left\ns5||36h|1|nan|\n");
    ck_assert_str_eq(overrides_described("id,Extension (hours)\ns1,12\n"), "s1||12h|0|nan|\n");
    ck_assert_str_eq(overrides_described("id,score\n"), "");
}
END_TEST

START_TEST(doubtful_overrides_are_refused)
{
    static const char *const cases[][2] = {
        {"id,extension\ns1,03/04/2026\n", "could be 2026-04-03 or 2026-03-04"},
        {"id,extension\ns1,13/04/2026\ns2,04/13/2026\n", "opposite orders"},
        {"id,extension\ns1,2\ns1,3\n", "line 3: s1 has two different extensions"},
        {"id,extension\ns1,-2\n", "is not a date"},
        {"id,extention,score\ns1,2,\n", "write \"extension\""},
        {"id,score\ns1,87,5\n", "3 cells under 2 headings"},
        {"id,score\ns1,85%\n", "not a number"},
        {"id,score\ns1,NaN\n", "not a number"},
        {"id,score\ns1,\"1,250\"\n", "thousands or decimals"},
        {"id,score\ns1,-5\n", "not a change"},
        {"id,score\ns1,+5\n", "not a change"},
        {"id,score,excused\ns1,5,yes\n", "both excused and given a score"},
        {"id,extension\ns1,18.03\n", "could be a date or a number of days"},
        {"id;extension\ns1;3,18\n", "could be a date or a number of days"},
        {"id,extension\ns1,18.5\n", "could be a date or a number of days"},
        {"id,Score (%)\ns1,85\n", "holds percentages"},
        {"id,% grade\ns1,85\n", "holds percentages"},
        {"id,Report %\ns1,85\n", "holds percentages"},
        {"id,Adjust (%)\ns1,5\n", "holds percentages"},
        {"id,Score (/10)\ns1,8\n", "is unknown"},
        {"id,report\ns1,8\ns1,9\n", "two different marks"},
        {"id,adjust\ns1,−2\ns1,-2\n", "two adjustments"},
        {"id,reason\ns1,ill\n", "no column headed extension"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(overrides_described(cases[i][0]), cases[i][1]);
}
END_TEST

START_TEST(no_cell_is_misread_or_passed_over_quietly)
{
    ck_assert_str_eq(overrides_described("id,extension\ns1,1.5\ns2,0.25\ns3,2.10 days\n"),
                     "s1||36h|0|nan|\ns2||6h|0|nan|\ns3||50.4h|0|nan|\n");
    assert_contains(overrides_described("id,extension\ns1,318\n"),
                    "line 2: took the extension \"318\" as a length");
    assert_contains(overrides_described("id,name,score,bonus,empty\ns1,One,,,\ns2,Two,50,5,\n"),
                    "line 3: \"5\" has no effect, because its column, \"bonus\", is not used");
    ck_assert_str_eq(overrides_described("id,name,email,score,empty\ns1,One,one@example.org,50,\n"),
                     "s1||0h|0|50|\n");
    ck_assert_str_eq(overrides_described("id,extension,tz\ns1,2026-03-20 12:00,Asia/Seoul\n"),
                     "s1|2026-03-20 04:00:00 +01:00|0h|0|nan|\n");
    ck_assert_str_eq(times_described("id,time,Zeitzone\ns1,2026-03-14 09:00,\ns2,2026-03-14 "
                                     "09:00,Asia/Seoul\ns3,2026-03-14 09:00,UTC-5\n"),
                     "plain s1=2026-03-14 09:00 s2=2026-03-14 00:00 s3=2026-03-14 14:00");
    assert_contains(times_described("id,time,time zone\ns1,2026-03-14 09:00,PST\n"),
                    "the time zone \"PST\" is unknown");
    ck_assert_str_eq(times_described("canvas,time\n101,2026-03-14T09:00:00Z\n"),
                     "canvas 101=2026-03-14 09:00");
    static const char *const footers[] = {"Total: 6",   "Total students,6",
                                          "6 students", "Count=6",
                                          "총 6명",     "Teilnehmer: 6\nPrinted: 14 March"};
    for (size_t i = 0; i < COUNT_OF(footers); i++)
        ck_assert_str_eq(roster_described(scratch_write(
                             "roster.csv", test_format("id,name\ntotal1,One\n%s\n", footers[i]))),
                         "total1|One||0\n");
}
END_TEST

START_TEST(times_come_from_a_list_or_from_moodle)
{
    ck_assert_str_eq(
        times_described("id,time\ns1,3/4/26 9:00\ns1,3/14/26 9:00\ns2,\ns3,3/4/26 1:05 PM\n"),
        "plain s1=2026-03-14 09:00 s3=2026-03-04 13:05");
    ck_assert_str_eq(times_described("id,date,time\ns1,2026-03-14,23:10\n"),
                     "plain s1=2026-03-14 23:10");
    ck_assert_str_eq(times_described("식별자,성적,최종 수정 (제출),최종 수정 (성적)\n"
                                     "참가자 7,,\"2026년 3월 14일, 토요일, 오후 11:10\",-\n"),
                     "moodle 7=2026-03-14 23:10");
    ck_assert_str_eq(
        times_described("識別子,最終更新日時（提出）,オンラインテキスト,最終更新日時（評定）\n"
                        "参加者7,2026年 03月 14日(土曜日) 23:10,,-\n"),
        "moodle 7=2026-03-14 23:10");
    ck_assert_str_eq(
        times_described(
            "Identifier,Last modified (submission),Last modified (grade)\n"
            "Participant 7,\"Saturday, 14 March 2026, 11:59 PM\",-\nParticipant 8,-,-\n"),
        "moodle 7=2026-03-14 23:59");
    assert_contains(times_described("id,time\ns1,2026-03-14\n"), "no time of day");
}
END_TEST

START_TEST(dates_in_many_spellings)
{
    static const char *const spellings[] = {"2026-03-14 23:30",
                                            "2026-03-14T23:30:00",
                                            "2026-03-14T14:30:00.000Z",
                                            "2026-03-14 09:30-0500",
                                            "2026-03-14 20:00 +05:30",
                                            "2026-03-14 23:30 GMT+9",
                                            "2026/3/14 11:30pm KST",
                                            "14.03.2026 23:30",
                                            "3/14/26 11:30 P.M.",
                                            "14-Mar-26 23:30",
                                            "14/03/2026 11:30 p. m.",
                                            "26년 3월 14일 23:30",
                                            "26. 3. 14. 오후 11:30",
                                            "Sat, March 14th, 2026 at 11:30 PM",
                                            "samedi 14 mars 2026, 23:30",
                                            "Samstag, 14. März 2026, 23:30",
                                            "sábado, 14 de marzo de 2026, 23:30",
                                            "2026년 3월 14일(토) 오후 11:30",
                                            "2026. 3. 14. 오후 11:30:00",
                                            "２０２６－０３－１４ ２３：３０",
                                            "46095.9791667",
                                            "1773498600",
                                            "1773498600000",
                                            "11:30 PM 14 March 2026",
                                            "Sat Mar 14 23:30:00 KST 2026",
                                            "23:30 14-03-2026"};
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        int64_t moment = 0;
        struct error error;
        assert_ok(date_parse_deadline(spellings[i], "Asia/Seoul", &moment, &error), error);
        ck_assert_msg(moment == 1773498600, "%s read as %s", spellings[i],
                      date_shown(moment, "+09").text);
    }
}
END_TEST

START_TEST(dates_keep_to_their_zone)
{
    static const char *const cases[][3] = {
        {"2026-03-07", "America/New_York", "2026-03-08 04:59:59 +00:00"},
        {"2026-03-08", "America/New_York", "2026-03-09 03:59:59 +00:00"},
        {"2026-03-14 12 am", "UTC+9", "2026-03-13 15:00:00 +00:00"},
        {"2026-03-14 12:00 pm", "-03:30", "2026-03-14 15:30:00 +00:00"},
        {"2026-03-14 24:00", "", "2026-03-14 23:59:59 +00:00"},
        {"2026-03-14 10:00 PST", "Asia/Seoul", "unknown word \"pst\""},
        {"2026-03-14", "-23:30", "is unknown"},
        {"2026-03-14 09:00-17:00", "", "is not a date"},
        {"25/03/26", "", "2026-03-25 23:59:59"},
        {"26/03/14", "", "the day or the year"},
        {"26-03-25", "", "the day or the year"},
        {"2026-02-30", "", "is no day"},
        {"2026-03-14 25:00", "", "is no day"},
        {"14 March", "", "is not a date"},
        {"2026-03-14", "Mars/Olympus", "time zone \"Mars/Olympus\" is unknown"},
        {"2026-03-14", "../../etc/localtime", "is unknown"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        int64_t moment = 0;
        struct error error;
        bool ok = date_parse_deadline(cases[i][0], cases[i][1], &moment, &error);
        const char *read = test_format("%s", ok ? date_shown(moment, "").text : error.message);
        assert_contains(read, cases[i][2]);
    }
}
END_TEST

static bool is_id(const char *heading)
{
    return heading_is(heading, "id");
}

START_TEST(a_table_is_written_back_as_it_was)
{
    static const char *const encodings[] = {"UTF-8", "UTF-16LE", "CP949"};
    for (size_t i = 0; i < COUNT_OF(encodings); i++) {
        struct table table;
        struct error error;
        assert_ok(
            table_load(
                &(struct sheet_file){encoded_write(
                    "Title\r\n\r\nid; \"name\" ;grade\n1;\"학생 \"\"일\"\"\";\"\"\r\n2\r\n3;=x; 4 ",
                    encodings[i])},
                is_id, &table, &error),
            error);
        struct cell_edit edits[] = {{1, 2, "9,5"}, {2, 2, "=1;2"}};
        struct buffer out = buffer_with_cap(KIB);
        assert_ok(table_write(&table, edits, COUNT_OF(edits), &out, &error), error);
        ck_assert_str_eq(test_keep(g_convert(out.data, (gssize)out.length, "UTF-8", encodings[i],
                                             NULL, NULL, NULL)),
                         "Title\r\n\r\nid; \"name\" ;grade\n1;\"학생 "
                         "\"\"일\"\"\";9,5\r\n2;;\"'=1;2\"\r\n3;=x; 4 ");
        buffer_free(&out);
        table_free(&table);
    }
}
END_TEST

void tests_add(TCase *tests)
{
    tcase_add_test(tests, a_roster_reads_the_same_however_it_was_saved);
    tcase_add_loop_test(tests, an_encoding_is_named_or_else_told, 0, 5);
    tcase_add_test(tests, a_doubtful_roster_is_refused_with_its_line);
    tcase_add_test(tests, a_sites_own_sheet_is_a_roster);
    tcase_add_test(tests, students_are_found_by_any_id_but_sites_never_mix);
    tcase_add_test(tests, overrides_are_merged_by_student);
    tcase_add_test(tests, doubtful_overrides_are_refused);
    tcase_add_test(tests, no_cell_is_misread_or_passed_over_quietly);
    tcase_add_test(tests, times_come_from_a_list_or_from_moodle);
    tcase_add_test(tests, dates_in_many_spellings);
    tcase_add_test(tests, dates_keep_to_their_zone);
    tcase_add_test(tests, a_table_is_written_back_as_it_was);
}
