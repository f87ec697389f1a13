/* What a board shows, and to whom, as uploads and staff's actions arrive. */
#include "tests/support/web.h"

#include <stdio.h>

#define UPLOAD(...) ((struct sample_upload){__VA_ARGS__})
#define STUDENT(id, source, gflops) sample_student(id, source, gflops, "")

static struct server server;

static void class_upload(struct sample_upload upload)
{
    server_upload(&server, upload,
                  sample_student("s-one", "a", 10, "\"feedback\": \"Secret advice\""),
                  STUDENT("s-two", "b", 30), STUDENT("s-three", "c", 0));
}

static const cJSON *private_page(const char *id)
{
    struct answer answer = server_private(&server, server_link(&server, id));
    assert_status(answer, 200);
    assert_contains(answer.headers, "Cache-Control: no-store");
    return test_json(answer.body);
}

START_TEST(only_passing_kernels_are_ranked_and_close_ones_share_a_rank)
{
    server = server_start(NULL);
    server_upload(&server, UPLOAD(0), STUDENT("a", "1", 100), STUDENT("b", "2", 101),
                  STUDENT("c", "3", 50), STUDENT("d", "4", 0));
    ck_assert_str_eq(server_standings(&server), "1 b 101, 1 a 100, 3 c 50");
    const cJSON *board = server_board(&server);
    ck_assert_str_eq(json_text_at(board, "device"), "Test GPU");
    ck_assert_double_eq(json_number_at(board, "entries.2.baseline_share"), 0.25);
    ck_assert_double_eq(json_number_at(board, "entries.2.cases.1"), 12);
}
END_TEST

START_TEST(no_public_route_shows_an_id_a_grade_or_feedback)
{
    server = server_start(NULL);
    class_upload(UPLOAD(.names = "pseudonym"));
    const char *const paths[] = {"/",
                                 "/api/v1/boards",
                                 BOARD_API,
                                 "/boards/sgemm",
                                 "/boards/sgemm/me",
                                 (BOARD_API "/me"),
                                 (BOARD_API "/links")};
    const char *const secrets[] = {"s-one", "s-two", "s-three", "87.75", "31.25", "Secret advice"};
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        for (size_t j = 0; j < COUNT_OF(secrets); j++)
            assert_lacks(server_get(&server, paths[i]).body, secrets[j]);
    const cJSON *mine = private_page("s-one");
    ck_assert_str_eq(json_text_at(mine, "feedback"), "Secret advice");
    ck_assert_double_eq(json_number_at(mine, "score"), 87.75);
    ck_assert_str_eq(json_text_at(mine, "name"),
                     json_text_at(server_board(&server), "entries.1.name"));
}
END_TEST

START_TEST(pseudonyms_and_links_outlive_a_run_folder_and_differ_between_servers)
{
    server = server_start(NULL);
    class_upload(UPLOAD(.names = "pseudonym"));
    const cJSON *link = server_link(&server, "s-one");
    const char *standings = server_standings(&server);
    class_upload(UPLOAD(.names = "pseudonym", .run = "second", .measured = "2030-04-01T00:00:00Z"));
    ck_assert(cJSON_Compare(server_link(&server, "s-one"), link, true));

    ck_assert_int_eq(background_stop(server.pid, SIGTERM), 0);
    ck_assert_int_eq(rename(server.database, scratch_path("earlier.db")), 0);
    server = server_start(NULL);
    class_upload(UPLOAD(.names = "pseudonym"));
    ck_assert_str_ne(server_standings(&server), standings);
    assert_status(server_private(&server, link), 404);
}
END_TEST

START_TEST(a_large_class_gets_distinct_pseudonyms)
{
    enum {
        CLASS = 3000
    }; /* so many that some first choices collide */
    server = server_start(NULL);
    server_upload(&server, UPLOAD(.names = "pseudonym"),
                  sample_class((struct sample_class){CLASS, "a", 1, 1}));
    GHashTable *names = g_hash_table_new(g_str_hash, g_str_equal);
    for (const cJSON *entry = json_at(server_board(&server), "entries")->child; entry;
         entry = entry->next)
        g_hash_table_add(names, (void *)json_text_at(entry, "name"));
    ck_assert_int_eq(g_hash_table_size(names), CLASS);
    g_hash_table_unref(names);
}
END_TEST

START_TEST(a_nickname_cannot_pose_as_another_student)
{
    server = server_start(NULL);
    server_upload(&server, UPLOAD(.names = "nickname"), STUDENT("s1", "a", 50));
    const char *taken = json_text_at(server_link(&server, "s1"), "name");
    server_upload(&server, UPLOAD(.names = "nickname", .sequence = 2),
                  sample_student("s2", "b", 40, "\"nickname\": \" 학생 일 \""),
                  sample_student("s3", "c", 30, "\"nickname\": \"학생 일\""),
                  sample_student("s4", "d", 20, "\"nickname\": \"S1\""),
                  sample_student("s5", "e", 10, test_format("\"nickname\": \"%s\"", taken)),
                  sample_student("s6", "f", 99, "\"nickname\": \"Shy\", \"off_board\": true"));
    const cJSON *entries = json_at(server_board(&server), "entries");
    ck_assert_int_eq(cJSON_GetArraySize(entries), 5);
    ck_assert_str_eq(json_text_at(entries, "1.name"), "학생 일");
    for (int i = 2; i < 5; i++) {
        const char *name = json_text_at(entries, test_format("%d.name", i));
        ck_assert(g_regex_match_simple("^[A-Z][a-z]+ [A-Z][a-z]+ \\d\\d$", name, 0, 0));
        ck_assert_str_ne(name, taken);
    }
    ck_assert(cJSON_IsFalse(json_at(private_page("s6"), "listed")));
}
END_TEST

static const struct {
    const char *keep, *after_slower, *after_failing;
} policies[] = {{"latest", "1 s 20", ""}, {"best", "1 s 30", "1 s 30"}};

START_TEST(the_course_chooses_best_or_latest)
{
    const char *keep = policies[_i].keep;
    server = server_start(NULL);
    server_upload(&server, UPLOAD(.keep = keep, .sequence = 1), STUDENT("s", "fast", 30));
    server_upload(&server, UPLOAD(.keep = keep, .sequence = 2), STUDENT("s", "slow", 20));
    ck_assert_str_eq(server_standings(&server), policies[_i].after_slower);
    server_upload(&server, UPLOAD(.keep = keep, .sequence = 3), STUDENT("s", "broken", 0));
    ck_assert_str_eq(server_standings(&server), policies[_i].after_failing);
    server_upload(&server, UPLOAD(.keep = keep, .sequence = 4), STUDENT("s", "fast", 30));
    ck_assert_str_eq(server_standings(&server), "1 s 30");
    const cJSON *history = json_at(private_page("s"), "history");
    ck_assert_int_eq(cJSON_GetArraySize(history), 3);
    ck_assert_str_eq(json_text_at(history, "1.verdict"), "wrong-answer");
    ck_assert_double_eq(json_number_at(history, "2.gflops"), 30);
}
END_TEST

START_TEST(a_regrade_that_fails_a_kernel_removes_its_time_even_under_best)
{
    server = server_start(NULL);
    server_upload(&server, UPLOAD(.keep = "best", .sequence = 1), STUDENT("s", "slow", 20));
    server_upload(&server, UPLOAD(.keep = "best", .sequence = 2), STUDENT("s", "racy", 30));
    server_upload(&server, UPLOAD(.keep = "best", .sequence = 3), STUDENT("s", "racy", 0));
    ck_assert_str_eq(server_standings(&server), "1 s 20");
    server_upload(&server, UPLOAD(.keep = "best", .sequence = 4, .setup = "more cases"),
                  STUDENT("s", "racy", 0));
    ck_assert_str_eq(server_standings(&server), "");
}
END_TEST

static const char *student_on_day(const char *source, double gflops, int day, int cutoff_day)
{
    const char *cutoff = cutoff_day ? test_format("2030-03-0%dT00:00:00Z", cutoff_day) : "";
    return sample_student(
        "s", source, gflops,
        test_format("\"submitted\": \"2030-03-0%dT00:00:00Z\", \"cutoff\": \"%s\"", day, cutoff));
}

START_TEST(under_best_a_kernel_counts_only_while_the_cutoff_allows_it)
{
    const struct {
        const char *student, *standings;
    } steps[] = {
        {student_on_day("slow", 10, 1, 0), "1 s 10"},
        {student_on_day("fast", 30, 3, 0), "1 s 30"},
        {student_on_day("middling", 20, 5, 0), "1 s 30"},
        {student_on_day("slow", 10, 1, 2), "1 s 10"},
        {student_on_day("middling", 20, 5, 5), "1 s 30"},
        {student_on_day("fast", 30, 7, 0), "1 s 30"},
        {student_on_day("middling", 20, 5, 6), "1 s 30"}, /* "fast" first came on day 3 */
    };
    server = server_start(NULL);
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        server_upload(&server, UPLOAD(.keep = "best", .sequence = (int)i + 1), steps[i].student);
        ck_assert_str_eq(server_standings(&server), steps[i].standings);
    }
}
END_TEST

START_TEST(a_repeat_changes_nothing_and_an_older_upload_is_refused)
{
    server = server_start(NULL);
    class_upload(UPLOAD(.sequence = 1));
    const char *newer = sample_upload(UPLOAD(.sequence = 5), STUDENT("s-one", "new", 40));
    ck_assert(
        cJSON_IsFalse(json_at(test_json(server_post(&server, "results", newer).body), "repeated")));
    const cJSON *page = private_page("s-one");
    ck_assert(
        cJSON_IsTrue(json_at(test_json(server_post(&server, "results", newer).body), "repeated")));
    const struct sample_upload older[] = {
        {.sequence = 4},
        {.sequence = 5},
        {.sequence = 9, .run = "another", .measured = "2030-03-01T20:00:00+09:00"},
    };
    for (size_t i = 0; i < COUNT_OF(older); i++)
        assert_status(
            server_post(&server, "results", sample_upload(older[i], STUDENT("s-one", "a", 10))),
            409);
    ck_assert_str_eq(server_standings(&server), "1 s-one 40, 2 s-two 30");
    ck_assert(cJSON_Compare(private_page("s-one"), page, true));

    server_upload(&server, UPLOAD(.run = "another"), STUDENT("s-one", "newest", 50));
    assert_status(server_post(&server, "results", newer), 409);
}
END_TEST

START_TEST(devices_are_never_mixed)
{
    server = server_start(NULL);
    class_upload(UPLOAD(0));
    const char *laptop =
        sample_upload(UPLOAD(.sequence = 2, .device = "Laptop"), STUDENT("s-one", "a", 2));
    struct answer refused = server_post(&server, "results", laptop);
    assert_status(refused, 409);
    assert_contains(refused.body, "from Test GPU, and these are from Laptop");
    assert_status(server_post(&server, "results?force=true", laptop), 200);
    ck_assert_str_eq(server_standings(&server), "1 s-one 2");
}
END_TEST

START_TEST(a_freeze_holds_the_public_board_but_not_private_pages)
{
    server = server_start(NULL);
    class_upload(UPLOAD(0));
    server_act(&server, "freeze", NULL);
    const cJSON *frozen = server_board(&server);
    const char *index = server_get(&server, "/api/v1/boards").body;
    server_upload(&server, UPLOAD(.sequence = 2, .measured = "2030-05-01T00:00:00Z"),
                  STUDENT("s-one", "new", 90), STUDENT("s-four", "d", 70));
    server_act(&server, "freeze", NULL);
    background_stop(server.pid, SIGKILL);
    server_resume(&server, NULL);
    ck_assert(cJSON_IsString(json_at(frozen, "frozen")));
    ck_assert(cJSON_Compare(server_board(&server), frozen, true));
    ck_assert_str_eq(server_get(&server, "/api/v1/boards").body, index);
    ck_assert_double_eq(json_number_at(private_page("s-one"), "history.1.gflops"), 90);
    server_act(&server, "unfreeze", NULL);
    ck_assert_str_eq(server_standings(&server), "1 s-one 90, 2 s-four 70, 3 s-two 30");
}
END_TEST

START_TEST(privacy_outranks_a_freeze)
{
    server = server_start(NULL);
    class_upload(UPLOAD(0));
    server_act(&server, "freeze", NULL);
    server_act(&server, "hide", "s-two");
    class_upload(UPLOAD(.sequence = 2, .names = "pseudonym",
                        .cases = "[{\"name\": \"square\", \"shape\": \"64x64x64\"}]"));
    const char *text = server_get(&server, BOARD_API).body;
    assert_lacks(text, "s-one");
    assert_lacks(text, "512x8x64");
    ck_assert_int_eq(cJSON_GetArraySize(json_at(test_json(text), "entries")), 1);
    ck_assert_int_eq(cJSON_GetArraySize(json_at(test_json(text), "entries.0.cases")), 1);
    server_act(&server, "unhide", "s-two");
    ck_assert_int_eq(cJSON_GetArraySize(json_at(server_board(&server), "entries")), 2);
}
END_TEST

static bool files_hold(const char *text)
{
    struct finished search =
        test_run("grep", "-qa", text, server.database, test_format("%s-wal", server.database));
    ck_assert_int_le(search.status, 1);
    return search.status == 0;
}

START_TEST(a_forgotten_student_leaves_no_trace_and_stays_away)
{
    server = server_start(NULL);
    class_upload(UPLOAD(0));
    server_act(&server, "freeze", NULL);
    const cJSON *link = server_link(&server, "s-one");
    ck_assert(files_hold("s-one") && files_hold("Secret advice"));
    server_act(&server, "forget", "s-one");
    server_act(&server, "forget", "s-one");
    ck_assert_str_eq(server_standings(&server), "1 s-two 30");
    server_act(&server, "unfreeze", NULL);
    class_upload(UPLOAD(.sequence = 2));
    ck_assert_str_eq(server_standings(&server), "1 s-two 30");
    ck_assert(!files_hold("s-one") && !files_hold("Secret advice"));

    server_act(&server, "readmit", "s-one");
    class_upload(UPLOAD(.sequence = 2));
    ck_assert_str_eq(server_standings(&server), "1 s-two 30, 2 s-one 10");
    assert_status(server_private(&server, link), 404);
    assert_status(server_post(&server, "forget", "{\"id\": \"s-typo\"}"), 404);

    server_act(&server, "delete", NULL);
    assert_status(server_get(&server, BOARD_API), 404);
    ck_assert(!files_hold("s-two"));
}
END_TEST

START_TEST(a_revoked_link_dies_alone)
{
    server = server_start(NULL);
    class_upload(UPLOAD(0));
    const cJSON *one = server_link(&server, "s-one");
    const cJSON *two = server_link(&server, "s-two");
    server_act(&server, "revoke-link", "s-one");
    assert_status(server_private(&server, one), 404);
    assert_status(server_private(&server, two), 200);
    ck_assert_str_eq(json_text_at(private_page("s-one"), "id"), "s-one");
}
END_TEST

void tests_add(TCase *tests)
{
    tcase_add_test(tests, only_passing_kernels_are_ranked_and_close_ones_share_a_rank);
    tcase_add_test(tests, no_public_route_shows_an_id_a_grade_or_feedback);
    tcase_add_test(tests, pseudonyms_and_links_outlive_a_run_folder_and_differ_between_servers);
    tcase_add_test(tests, a_large_class_gets_distinct_pseudonyms);
    tcase_add_test(tests, a_nickname_cannot_pose_as_another_student);
    tcase_add_loop_test(tests, the_course_chooses_best_or_latest, 0, COUNT_OF(policies));
    tcase_add_test(tests, a_regrade_that_fails_a_kernel_removes_its_time_even_under_best);
    tcase_add_test(tests, under_best_a_kernel_counts_only_while_the_cutoff_allows_it);
    tcase_add_test(tests, a_repeat_changes_nothing_and_an_older_upload_is_refused);
    tcase_add_test(tests, devices_are_never_mixed);
    tcase_add_test(tests, a_freeze_holds_the_public_board_but_not_private_pages);
    tcase_add_test(tests, privacy_outranks_a_freeze);
    tcase_add_test(tests, a_forgotten_student_leaves_no_trace_and_stays_away);
    tcase_add_test(tests, a_revoked_link_dies_alone);
}
