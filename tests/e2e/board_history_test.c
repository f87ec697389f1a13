/* The board under uploads that carry whole histories, and under edits of the roster. */
#include "tests/support/web.h"

#define UPLOAD(...) ((struct sample_upload){.complete = true, __VA_ARGS__})
#define EXCERPT(...) ((struct sample_upload){.excerpt = true, __VA_ARGS__})
#define UNMEASURED "{\"source\": \"new\", \"verdict\": \"system-error\"}"
#define JOIN(...) ((const char *)test_keep(g_strjoin(", ", __VA_ARGS__, NULL)))

static struct server server;

static const char *attempt(double gflops, int day, const char *more)
{
    return test_format("{\"source\": \"%g\", \"verdict\": \"passed\", \"gflops\": %g,"
                       " \"submitted\": \"2030-03-0%dT00:00:00Z\"%s}",
                       gflops, gflops, day, more);
}

/* The graded attempt is a decoy: the board must go by the history. */
static const char *student(const char *id, const char *history, const char *more)
{
    return sample_student(id, "decoy", 999, test_format("\"history\": [%s]%s", history, more));
}

static const char *at(const char *id, double gflops, const char *more)
{
    return student(id, attempt(gflops, 1, ""), more);
}

static const cJSON *private_page(const char *id)
{
    return test_json(server_private(&server, server_link(&server, id)).body);
}

static const cJSON *receipt_for(struct sample_upload upload, const char *students)
{
    struct answer answer = server_post(&server, "results", sample_upload(upload, students));
    assert_status(answer, 200);
    return test_json(answer.body);
}

START_TEST(a_history_replaces_the_last_and_the_run_folders_rule_picks_from_it)
{
    const char *three = JOIN(attempt(20, 1, ""), attempt(30, 3, ""), attempt(10, 5, ""));
    const struct {
        const char *keep, *history, *more, *standings;
    } steps[] = {
        {"best", three, "", "1 s 30"},
        {"latest", three, "", "1 s 10"},
        {"best", three, ", \"cutoff\": \"2030-03-02T00:00:00Z\"", "1 s 20"},
        {"latest", three, ", \"cutoff\": \"2030-03-03T00:00:00Z\"", "1 s 30"},
        {"best", three, ", \"cutoff\": \"2030-02-01T00:00:00Z\"", ""},
        {"best", JOIN(attempt(20, 1, ", \"chosen\": true"), attempt(30, 3, "")), "", "1 s 20"},
        {"latest",
         JOIN(attempt(20, 1, ""),
              "{\"source\": \"\", \"verdict\": \"missing\", \"holds\": \"nothing\","
              " \"submitted\": \"2030-03-02T00:00:00Z\"}"),
         "", "1 s 20"},
        {"best", three, ", \"excused\": true", ""},
        {"best", attempt(10, 5, ""), "", "1 s 10"}, /* the others are withdrawn */
        {"best", "", "", ""},
    };
    server = server_start(NULL);
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        server_upload(&server, UPLOAD(.keep = steps[i].keep, .sequence = (int)i + 1),
                      student("s", steps[i].history, steps[i].more));
        ck_assert_str_eq(server_standings(&server), steps[i].standings);
    }
    ck_assert_int_eq(cJSON_GetArraySize(json_at(private_page("s"), "history")), 0);
}
END_TEST

START_TEST(an_upload_with_no_history_is_added_to_the_history)
{
    server = server_start(NULL);
    server_upload(&server, UPLOAD(.keep = "best"),
                  student("s", JOIN(attempt(30, 1, ""), attempt(20, 2, "")), ""));
    server_upload(&server, UPLOAD(.keep = "best", .sequence = 2), sample_student("s", "x", 10, ""));
    ck_assert_str_eq(server_standings(&server), "1 s 30");
    server_upload(&server, UPLOAD(.sequence = 3), sample_student("s", "x", 10, ""));
    ck_assert_str_eq(server_standings(&server), "1 s 10");
    ck_assert_int_eq(cJSON_GetArraySize(json_at(private_page("s"), "history")), 3);
    server_upload(&server, EXCERPT(.keep = "best", .sequence = 4), at("t", 5, ""));
    ck_assert_str_eq(server_standings(&server), "1 s 30, 2 t 5");
}
END_TEST

START_TEST(a_history_alone_neither_shows_nor_wipes_a_grade)
{
    const char *alone = ", \"history_only\": true";
    server = server_start(NULL);
    server_upload(&server, UPLOAD(.sequence = 1), at("s", 10, ", \"feedback\": \"Good\""));
    server_upload(&server, EXCERPT(.sequence = 2), at("s", 30, alone), at("new", 20, alone));
    ck_assert_str_eq(server_standings(&server), "1 s 30, 2 new 20");
    ck_assert_str_eq(json_text_at(private_page("s"), "feedback"), "Good");
    ck_assert(cJSON_IsNull(json_at(private_page("new"), "score")));
}
END_TEST

#define RED ", \"team\": \"Red\""

static void teams_upload(const char *names, int sequence)
{
    server_upload(&server, UPLOAD(.names = names, .sequence = sequence), at("a", 30, RED),
                  at("b", 30, RED ", \"nickname\": \"Reds\""), at("c", 20, ""),
                  at("d", 10, ", \"team\": \"C\""), student("e", "", ", \"team\": \"Blue\""),
                  student("f", "", ", \"team\": \"Blue\""), at("g", 5, ", \"excused\": true"));
}

START_TEST(a_team_is_one_entry_and_each_of_its_students_has_a_link)
{
    server = server_start(NULL);
    teams_upload("id", 1);
    ck_assert_str_eq(server_standings(&server), "1 Red 30, 2 c 20, 3 d 10");
    ck_assert_double_eq(json_number_at(server_board(&server), "unranked"), 1);
    ck_assert_str_eq(json_text_at(private_page("b"), "name"), "Red");
    ck_assert_str_eq(json_text_at(private_page("b"), "id"), "b");
    ck_assert(cJSON_IsFalse(json_at(private_page("g"), "listed")));
    server_act(&server, "hide", "b");
    ck_assert_str_eq(server_standings(&server), "1 c 20, 2 d 10");
    ck_assert(cJSON_IsFalse(json_at(private_page("a"), "listed")));
    server_act(&server, "unhide", "b");

    teams_upload("nickname", 2);
    ck_assert_str_eq(json_text_at(server_board(&server), "entries.0.name"), "Reds");
    server_act(&server, "freeze", NULL);
    teams_upload("pseudonym", 3);
    assert_lacks(server_get(&server, BOARD_API).body, "Red");
    server_act(&server, "forget", "a");
    ck_assert_int_eq(cJSON_GetArraySize(json_at(server_board(&server), "entries")), 3);
    ck_assert_str_eq(json_text_at(server_board(&server), "entries.0.name"),
                     json_text_at(private_page("b"), "name"));
}
END_TEST

START_TEST(an_ids_letter_case_makes_no_new_student)
{
    server = server_start(NULL);
    server_upload(&server, UPLOAD(.sequence = 1), at("Élan", 30, ""), at("Bo", 20, ""),
                  at("cy", 10, ""));
    const cJSON *link = server_link(&server, "Élan");
    server_act(&server, "hide", "Élan");
    server_act(&server, "forget", "Bo");
    const cJSON *receipt = receipt_for(
        UPLOAD(.sequence = 2), JOIN(at("éLAN", 30, ""), at("bO", 20, ""), at("CY", 10, "")));
    ck_assert_str_eq(server_standings(&server), "1 CY 10");
    ck_assert_double_eq(json_number_at(receipt, "forgotten"), 1);
    ck_assert_double_eq(json_number_at(receipt, "dropped"), 0);
    assert_status(server_private(&server, link), 200);
    server_act(&server, "revoke-link", "élan");
    assert_status(server_private(&server, link), 404);
    server_act(&server, "readmit", "BO");
    server_upload(&server, UPLOAD(.sequence = 3), at("bo", 20, ""));
    ck_assert_str_eq(server_standings(&server), "1 bo 20");
}
END_TEST

START_TEST(two_students_whose_ids_differ_only_in_case_stay_two)
{
    server = server_start(NULL);
    server_upload(&server, UPLOAD(.sequence = 1), at("Ab", 30, ""));
    const cJSON *link = server_link(&server, "Ab");
    server_upload(&server, UPLOAD(.sequence = 2), at("ab", 20, ""), at("Ab", 30, ""));
    ck_assert(cJSON_Compare(server_link(&server, "Ab"), link, true));
    server_act(&server, "forget", "Ab");
    server_act(&server, "forget", "Ab");
    server_upload(&server, UPLOAD(.sequence = 3), at("ab", 20, ""), at("Ab", 30, ""));
    ck_assert_str_eq(server_standings(&server), "1 ab 20");
}
END_TEST

START_TEST(an_id_that_the_run_has_lost_loses_its_link)
{
    server = server_start(NULL);
    server_upload(&server, UPLOAD(.sequence = 1), at("typo", 30, ""));
    const cJSON *link = server_link(&server, "typo");
    server_act(&server, "hide", "typo");
    const cJSON *receipt = receipt_for(UPLOAD(.sequence = 2), at("s1", 30, ""));
    ck_assert_double_eq(json_number_at(receipt, "dropped_hidden"), 1);
    assert_status(server_private(&server, link), 404);
}
END_TEST

#define ON_SITE(id) ", \"site_id\": \"" id "\""

START_TEST(a_student_whom_the_roster_gives_an_id_stays_hidden_or_forgotten)
{
    server = server_start(NULL);
    server_upload(&server, UPLOAD(.sequence = 1), at("101", 40, ""), at("102", 30, ""),
                  at("103", 20, ""), at("104", 10, ""));
    server_act(&server, "hide", "101");
    server_act(&server, "forget", "102");
    server_act(&server, "hide", "104");
    const char *renamed = JOIN(at("a", 40, ON_SITE("101")), at("b", 30, ON_SITE("102")),
                               at("c", 20, ON_SITE("104")), at("104", 10, ""));
    ck_assert_double_eq(json_number_at(receipt_for(UPLOAD(.sequence = 2), renamed), "forgotten"),
                        1);
    ck_assert_str_eq(server_standings(&server), "1 c 20");
    server_act(&server, "unhide", "a");
    server_act(&server, "readmit", "102");
    receipt_for(UPLOAD(.sequence = 3), renamed);
    ck_assert_str_eq(server_standings(&server), "1 a 40, 2 b 30, 3 c 20");
}
END_TEST

START_TEST(a_student_whose_id_the_roster_changes_stays_hidden_or_forgotten)
{
    server = server_start(NULL);
    server_upload(&server, UPLOAD(.sequence = 1), at("a", 40, ON_SITE("101")),
                  at("b", 30, ON_SITE("102")), at("c", 20, ON_SITE("103")));
    server_act(&server, "hide", "a");
    server_act(&server, "forget", "b");
    server_act(&server, "forget", "b");
    const char *renamed =
        JOIN(at("x", 40, ON_SITE("101")), at("y", 30, ON_SITE("102")), at("z", 20, ON_SITE("103")));
    ck_assert_double_eq(json_number_at(receipt_for(UPLOAD(.sequence = 2), renamed), "forgotten"),
                        1);
    ck_assert_str_eq(server_standings(&server), "1 z 20");
    server_act(&server, "unhide", "x");
    server_act(&server, "readmit", "b");
    receipt_for(UPLOAD(.sequence = 3), renamed);
    ck_assert_str_eq(server_standings(&server), "1 x 40, 2 y 30, 3 z 20");
}
END_TEST

#define NAMED(name) ", \"nickname\": \"" name "\""

START_TEST(a_freeze_holds_through_edits_of_the_roster)
{
    server = server_start(NULL);
    server_upload(&server, UPLOAD(.names = "nickname"), at("a", 60, NAMED("Ant")),
                  at("b", 50, NAMED("Bat")), at("c", 40, NAMED("Cat")),
                  at("d", 30, NAMED("Doe") ", \"off_board\": true"), at("e", 20, NAMED("Eel")),
                  student("f", "", ""));
    server_act(&server, "freeze", NULL);
    const cJSON *frozen = server_board(&server);
    const char *edited =
        JOIN(at("a", 90, NAMED("Bat")), at("b", 90, NAMED("Bee") RED),
             at("renamed", 40, NAMED("Cat")), at("d", 30, NAMED("Doe")), at("f", 90, RED));
    server_upload(&server, UPLOAD(.names = "nickname", .sequence = 2), edited,
                  at("e", 20, NAMED("Eel") ", \"excused\": true"));
    ck_assert(cJSON_Compare(server_board(&server), frozen, true));
    ck_assert_str_eq(json_text_at(private_page("a"), "name"), "Ant");
    ck_assert_str_ne(json_text_at(private_page("renamed"), "name"), "Cat");

    server_upload(&server, UPLOAD(.names = "nickname", .sequence = 3), edited,
                  at("e", 20, ", \"off_board\": true"));
    ck_assert_str_eq(server_standings(&server), "1 Ant 60, 2 Bat 50, 3 Cat 40");
    server_act(&server, "unfreeze", NULL);
    ck_assert_str_eq(server_standings(&server), "1 Bat 90, 1 Bee 90, 3 Cat 40, 4 Doe 30");
}
END_TEST

static const char *const unmeasured_students[] = {
    "{\"id\": \"s\", \"source\": \"new\", \"verdict\": \"system-error\"}",
    "{\"id\": \"s\", \"source\": \"new\", \"verdict\": \"system-error\", \"history\": [" UNMEASURED
    "]}",
};

START_TEST(an_edit_of_the_limits_leaves_the_board_alone_until_the_class_is_graded)
{
    server = server_start(NULL);
    server_upload(&server, UPLOAD(.sequence = 1), at("s", 30, ""));
    const cJSON *before = server_board(&server);
    const char *early =
        sample_upload(UPLOAD(.sequence = 2, .setup = "edited", .measured = "1970-01-01T00:00:00Z"),
                      unmeasured_students[_i]);
    struct answer refused = server_post(&server, "results", early);
    assert_status(refused, 409);
    assert_contains(refused.body, "1 of the board's students have not been measured since");
    assert_status(
        server_post(&server, "results",
                    sample_upload(EXCERPT(.sequence = 3, .setup = "edited"), at("t", 5, ""))),
        409);
    ck_assert(cJSON_Compare(server_board(&server), before, true));
    assert_status(server_post(&server, "results?force=true", early), 200);
    ck_assert_str_eq(json_text_at(server_board(&server), "measured"), "");
    server_upload(&server, UPLOAD(.sequence = 4, .setup = "edited"), at("s", 29, ""));
    ck_assert_str_eq(server_standings(&server), "1 s 29");
}
END_TEST

START_TEST(a_class_gets_its_links_before_there_is_a_device_or_a_result)
{
    server = server_start(NULL);
    server_upload(&server, UPLOAD(.device = "", .measured = "", .setup = "none"),
                  student("s", "", ""), student("t", "", ""));
    const cJSON *link = server_link(&server, "s");
    server_upload(&server, EXCERPT(.sequence = 2), at("s", 30, ""));
    ck_assert_str_eq(server_standings(&server), "1 s 30");
    ck_assert_str_eq(json_text_at(server_board(&server), "device"), "Test GPU");
    ck_assert_double_eq(json_number_at(server_board(&server), "unranked"), 1);
    assert_status(server_private(&server, link), 200);
}
END_TEST

START_TEST(excerpts_and_whole_uploads_may_cross)
{
    server = server_start(NULL);
    assert_status(server_post(&server, "results", sample_upload(EXCERPT(), at("s", 1, ""))), 409);
    server_upload(&server, UPLOAD(.sequence = 1), at("s", 10, ""), at("t", 5, ""));
    server_upload(&server, EXCERPT(.sequence = 5), at("s", 50, ""), at("new", 45, ""));
    server_upload(&server, EXCERPT(.sequence = 4), at("s", 40, ""));
    server_upload(&server, UPLOAD(.sequence = 3), at("s", 30, ""), at("t", 15, ""));
    server_upload(&server, EXCERPT(.sequence = 2), at("t", 7, ""));
    ck_assert_str_eq(server_standings(&server), "1 s 50, 2 new 45, 3 t 15");
    assert_status(server_post(&server, "results?force=true",
                              sample_upload(UPLOAD(.sequence = 1), at("s", 10, ""))),
                  200);
    ck_assert_str_eq(server_standings(&server), "1 s 10");
}
END_TEST

void tests_add(TCase *tests)
{
    tcase_add_test(tests, a_history_replaces_the_last_and_the_run_folders_rule_picks_from_it);
    tcase_add_test(tests, an_upload_with_no_history_is_added_to_the_history);
    tcase_add_test(tests, a_history_alone_neither_shows_nor_wipes_a_grade);
    tcase_add_test(tests, a_team_is_one_entry_and_each_of_its_students_has_a_link);
    tcase_add_test(tests, an_ids_letter_case_makes_no_new_student);
    tcase_add_test(tests, two_students_whose_ids_differ_only_in_case_stay_two);
    tcase_add_test(tests, an_id_that_the_run_has_lost_loses_its_link);
    tcase_add_test(tests, a_student_whom_the_roster_gives_an_id_stays_hidden_or_forgotten);
    tcase_add_test(tests, a_student_whose_id_the_roster_changes_stays_hidden_or_forgotten);
    tcase_add_test(tests, a_freeze_holds_through_edits_of_the_roster);
    tcase_add_loop_test(tests,
                        an_edit_of_the_limits_leaves_the_board_alone_until_the_class_is_graded, 0,
                        COUNT_OF(unmeasured_students));
    tcase_add_test(tests, a_class_gets_its_links_before_there_is_a_device_or_a_result);
    tcase_add_test(tests, excerpts_and_whole_uploads_may_cross);
}
