/* Release 1.0 wrote all of tests/fixtures/v1/term. Its database has four boards, with earlier
 * kernels, a moved cut-off, a changed id, a freeze, and hidden and forgotten students. answers.json
 * is what its server answered, and upload.json and sequence.json are what its `upload` sent and
 * kept for tests/fixtures/v1/run. */
#include "tests/support/web.h"

#define TERM "tests/fixtures/v1/term"

static struct server server;

static void old_server_start(void)
{
    server = (struct server){.database = scratch_path("board.db"),
                             .token = "gg_105281c45ec0ea7e6016e87bd231522c54d1bd70"};
    ck_assert_int_eq(test_run("cp", TERM "/board.db", server.database).status, 0);
    server_resume(&server, NULL);
}

/* An object may have gained keys. */
static bool json_keeps(const cJSON *now, const cJSON *before)
{
    if (!cJSON_IsObject(before) && !cJSON_IsArray(before))
        return cJSON_Compare(now, before, true);
    bool list = cJSON_IsArray(before);
    bool same = now && (!list || cJSON_GetArraySize(now) == cJSON_GetArraySize(before));
    int i = 0;
    for (const cJSON *item = before->child; same && item; item = item->next, i++)
        same = json_keeps(list ? cJSON_GetArrayItem(now, i)
                               : cJSON_GetObjectItemCaseSensitive(now, item->string),
                          item);
    return same;
}

static void answers_are_as_before(void)
{
    const cJSON *calls = test_json(test_read(TERM "/answers.json"));
    ck_assert_int_gt(cJSON_GetArraySize(calls), 30);
    for (const cJSON *call = calls->child; call; call = call->next) {
        const char *url =
            test_format("%s/api/v1/boards/%s", server.url, json_text_at(call, "path"));
        const char *bearer = test_format("Authorization: Bearer %s", json_text_at(call, "bearer"));
        const char *now = http_send("GET", url, bearer, NULL).body;
        ck_assert_msg(json_keeps(test_json(now), json_at(call, "answer")),
                      "%s is\n%.1500s\nnot\n%.1500s", url, now,
                      (char *)test_keep(cJSON_PrintUnformatted(json_at(call, "answer"))));
    }
}

START_TEST(every_board_score_name_and_link_is_as_before)
{
    old_server_start();
    answers_are_as_before();
    const char *url = test_format("%s/api/v1/boards/first-release/results", server.url);
    struct answer again =
        http_send("POST", url, test_format("Authorization: Bearer %s", server.token),
                  test_read(TERM "/upload.json"));
    ck_assert(cJSON_IsTrue(json_at(test_json(again.body), "repeated")));
    answers_are_as_before();
}
END_TEST

START_TEST(whoever_was_hidden_or_forgotten_stays_so_in_another_letter_case)
{
    const char *const spellings[][2] = {{"Hid", "Gone"}, {"HID", "gONE"}};
    old_server_start();
    for (int i = 0; i < 2; i++) {
        server_upload(&server, ((struct sample_upload){.sequence = 4 + i, .complete = true}),
                      sample_student(spellings[i][0], "c", 90, ""),
                      sample_student(spellings[i][1], "d", 80, ""),
                      sample_student("s1", "a", 40, ""));
        ck_assert_str_eq(server_standings(&server), "1 s1 40");
    }
}
END_TEST

START_TEST(the_old_upload_and_the_new_give_the_same_board)
{
    server = server_start(NULL);
    server_upload_body(&server, test_read(TERM "/upload.json"));
    const cJSON *before = server_board(&server);
    ck_assert_int_eq(cJSON_GetArraySize(json_at(before, "entries")), 2);
    const cJSON *link = server_link(&server, "s102");
    ck_assert_double_eq(json_number_at(test_json(server_private(&server, link).body), "score"), 80);

    const char *run = scratch_path("run");
    ck_assert_int_eq(test_run("cp", "-R", "tests/fixtures/v1/run", run).status, 0);
    scratch_write("run/state/sequence.json", test_read(TERM "/sequence.json"));
    struct finished upload =
        test_run(GRADER, "upload", run, "--server", server.url, "--board", "sgemm");
    assert_exit(upload, 0);
    ck_assert(cJSON_Compare(server_board(&server), before, true));
    ck_assert_double_eq(json_number_at(test_json(server_private(&server, link).body), "score"), 80);
}
END_TEST

void tests_add(TCase *tests)
{
    tcase_add_test(tests, every_board_score_name_and_link_is_as_before);
    tcase_add_test(tests, whoever_was_hidden_or_forgotten_stays_so_in_another_letter_case);
    tcase_add_test(tests, the_old_upload_and_the_new_give_the_same_board);
}
