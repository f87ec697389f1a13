/* The server as a process: its tokens, limits, log, database and durability. */
#include "grader/server/db/database.h"
#include "harness/base/file.h"
#include "harness/base/process.h"
#include "harness/base/random.h"
#include "tests/support/web.h"

#include <sqlite3.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define ONE_STUDENT sample_upload((struct sample_upload){0}, sample_student("s1", "a", 10, ""))

static const char *const grader = GRADER;
static struct server server;

static const char *post_head(const char *token, size_t length, const char *more)
{
    return test_format("POST " BOARD_API "/results HTTP/1.1\r\nHost: x\r\n"
                       "Authorization: Bearer %s\r\nContent-Length: %zu\r\n%s\r\n",
                       token, length, more);
}

/* Returns once the server has admitted an upload of `body`, none of which is sent yet. */
static int upload_begin(const char *body)
{
    int socket =
        socket_open(server.port, post_head(server.token, strlen(body), "Expect: 100-continue\r\n"));
    const char *answer = socket_read(socket, "\r\n\r\n");
    assert_contains(answer, "100 Continue");
    return socket;
}

static void upload_end(int socket, const char *body)
{
    ck_assert(descriptor_write(socket, body, strlen(body)));
    const char *answer = socket_read(socket, "}");
    assert_contains(answer, "200 OK");
}

START_TEST(every_staff_route_refuses_a_missing_wrong_or_revoked_token)
{
    server = server_start(NULL);
    server_upload_body(&server, ONE_STUDENT);
    const char *old =
        g_strchomp((char *)test_run(grader, "token", "add", "old", "--db", server.database).out);
    const char *links = test_format("%s" BOARD_API "/links", server.url);
    assert_status(http_send("GET", links, test_format("Authorization: Bearer %s", old), NULL), 200);
    ck_assert_int_eq(test_run(grader, "token", "revoke", "old", "--db", server.database).status, 0);
    const cJSON *link = server_link(&server, "s1");
    const char *const wrong[] = {"",
                                 "gg_0000000000000000000000000000000000000000",
                                 old,
                                 test_format("%.20s", server.token),
                                 test_format("%s0", server.token),
                                 strchr(json_text_at(link, "path"), '#') + 1};
    const char *const routes[] = {"results", "freeze", "unfreeze", "delete",      "hide",
                                  "unhide",  "forget", "readmit",  "revoke-link", "links"};
    for (size_t i = 0; i < COUNT_OF(routes); i++)
        for (size_t j = 0; j < COUNT_OF(wrong); j++) {
            bool reads = strcmp(routes[i], "links") == 0;
            assert_status(
                http_send(reads ? "GET" : "POST",
                          test_format("%s" BOARD_API "/%s", server.url, routes[i]),
                          j ? test_format("Authorization: Bearer %s", wrong[j]) : "X-None: 1",
                          reads ? NULL : "{\"id\": \"s1\"}"),
                401);
        }
    ck_assert_str_eq(server_standings(&server), "1 s1 10");
    assert_status(server_private(&server, link), 200);
}
END_TEST

START_TEST(tokens_are_listed_and_stored_only_as_hashes)
{
    server = server_start(NULL);
    ck_assert_int_eq(background_stop(server.pid, SIGTERM), 0);
    ck_assert_int_eq(test_run("grep", "-qa", server.token + 3, server.database).status, 1);
    struct stat file;
    ck_assert(stat(server.database, &file) == 0 && (file.st_mode & 077) == 0);
    struct finished list = test_run(grader, "token", "list", "--db", server.database);
    assert_contains(list.out, "Z  ta\n");
    ck_assert_int_eq(test_run(grader, "token", "add", "ta", "--db", server.database).status, 2);
    ck_assert_int_eq(test_run(grader, "token", "add", "a\nb", "--db", server.database).status, 2);
    ck_assert_int_eq(test_run(grader, "token", "revoke", "no", "--db", server.database).status, 2);
    ck_assert_int_eq(test_run(grader, "token", "list", "--db", scratch_path("typo.db")).status, 2);
    ck_assert(!path_is_file(scratch_path("typo.db")));
}
END_TEST

START_TEST(the_log_has_each_request_and_no_secret)
{
    server = server_start(NULL);
    server_upload_body(&server, ONE_STUDENT);
    const cJSON *link = server_link(&server, "s1");
    const char *secret = strchr(json_text_at(link, "path"), '#') + 1;
    assert_status(server_private(&server, link), 200);
    assert_status(server_get(&server, test_format("/boards/sgemm/me%%23%s", secret)), 404);
    assert_status(server_get(&server, test_format("/healthz?%s", secret)), 200);
    assert_status(server_get(&server, "/boards/a%0Aforged"), 404);
    socket_read(socket_open(server.port, "\033[2J / HTTP/1.0\r\n\r\n"), NULL);
    ck_assert_int_eq(background_stop(server.pid, SIGTERM), 0);
    const char *log = test_read(server.log);
    ck_assert(
        g_regex_match_simple("Z 127.0.0.1 POST " BOARD_API "/results 200 \\d+ms ta\n", log, 0, 0));
    assert_contains(log, "GET /healthz 200");
    assert_lacks(log, secret);
    assert_lacks(log, server.token);
    assert_lacks(log, "forged");
    assert_lacks(log, "\033");
}
END_TEST

START_TEST(replies_are_typed_cached_and_under_a_strict_policy)
{
    server = server_start(NULL);
    struct answer page = server_get(&server, "/boards/sgemm");
    assert_contains(page.headers, "Content-Type: text/html");
    assert_contains(page.headers,
                    "Content-Security-Policy: default-src 'none'; script-src 'self';");
    assert_contains(page.headers, "Referrer-Policy: no-referrer");
    const char *const absent[] = {BOARD_API, "/assets/schema-1.sql", "/assets/../../main.c",
                                  "/boards/"};
    for (size_t i = 0; i < COUNT_OF(absent); i++)
        assert_status(server_get(&server, absent[i]), 404);
    assert_status(server_get(&server, BOARD_API "/results"), 405);
    assert_contains(server_get(&server, "/boards/sgemm/").headers, "Location: ../sgemm\r");

    server_upload_body(&server, ONE_STUDENT);
    const char *tag = strstr(server_get(&server, BOARD_API).headers, "ETag: ") + strlen("ETag: ");
    const char *unless = test_format("If-None-Match: %.*s", (int)strcspn(tag, "\r"), tag);
    const char *url = test_format("%s" BOARD_API, server.url);
    assert_status(http_send("GET", url, unless, NULL), 304);
    server_act(&server, "hide", "s1");
    assert_status(http_send("GET", url, unless, NULL), 200);
}
END_TEST

START_TEST(what_is_past_a_limit_is_refused_before_it_is_read)
{
    server = server_start(NULL);
    const char *const requests[][2] = {
        {post_head(server.token, 32 * MIB + 1, ""), " 413 "},
        {post_head("wrong", MIB, ""), " 401 "},
        {"GET / HTTP/1.1\r\nHost: x\r\nContent-Length: 9\r\n\r\n", " 413 "},
        {"GET / HTTP/1.1\r\nHost: x\r\nTransfer-Encoding: chunked\r\n\r\n", " 413 "},
        {test_format("GET / HTTP/1.1\r\nCookie: %40000d\r\n\r\n", 1), " 431 "},
    };
    for (size_t i = 0; i < COUNT_OF(requests); i++) {
        const char *line = socket_read(socket_open(server.port, requests[i][0]), "\n");
        assert_contains(line, requests[i][1]);
    }
    struct answer deep = server_post(&server, "results", test_keep(g_strnfill(100000, '[')));
    assert_status(deep, 400);
    assert_contains(deep.body, "nested more than 32 deep");
}
END_TEST

START_TEST(a_cut_or_faulty_upload_stores_nothing)
{
    server = server_start(NULL);
    int socket = upload_begin(test_format("%s ", ONE_STUDENT));
    ck_assert(descriptor_write(socket, ONE_STUDENT, strlen(ONE_STUDENT)));
    close(socket);
    log_await(server.log, " ta cut");
    const char *students = test_format("%s, {\"id\": \"s2\"}", sample_student("s1", "a", 10, ""));
    assert_status(
        server_post(&server, "results", sample_upload((struct sample_upload){0}, students)), 400);
    assert_status(server_get(&server, BOARD_API), 404);
}
END_TEST

START_TEST(slow_clients_lock_nobody_out)
{
    server = server_start((const char *[]){"--connections", "8", "--idle", "3600", NULL});
    int staff = upload_begin(ONE_STUDENT);
    int slow[40];
    for (size_t i = 0; i < COUNT_OF(slow); i++)
        slow[i] = socket_open(server.port, "GET / HTTP/1.1\r\nHost");
    assert_status(server_get(&server, "/healthz"), 200);
    ck_assert_str_eq(socket_read(slow[0], NULL), "");
    upload_end(staff, ONE_STUDENT);
}
END_TEST

START_TEST(an_idle_connection_is_closed)
{
    server = server_start((const char *[]){"--idle", "1", NULL});
    double start = clock_seconds();
    ck_assert_str_eq(socket_read(socket_open(server.port, "GET /"), NULL), "");
    ck_assert_double_lt(clock_seconds() - start, 25);
}
END_TEST

START_TEST(sigterm_lets_an_upload_in_hand_finish)
{
    server = server_start(NULL);
    int socket = upload_begin(ONE_STUDENT);
    ck_assert_int_eq(kill(server.pid, SIGTERM), 0);
    g_usleep(100000);
    upload_end(socket, ONE_STUDENT);
    ck_assert_int_eq(background_stop(server.pid, 0), 0);
    ck_assert(!path_is_file(test_format("%s-wal", server.database)));
}
END_TEST

enum {
    CLASS = 100,
    KILLS = 50
};

/* In upload `number` every student has that speed, so a mixture would show. */
static const char *class_at(int number)
{
    return sample_upload(
        (struct sample_upload){.sequence = number},
        sample_class((struct sample_class){CLASS, test_format("%d", number), number}));
}

static int class_number(void)
{
    const cJSON *entries = json_at(server_board(&server), "entries");
    double number = json_number_at(entries, "0.gflops");
    ck_assert_int_eq(cJSON_GetArraySize(entries), CLASS);
    ck_assert_double_eq(json_number_at(cJSON_GetArrayItem(entries, CLASS - 1), "gflops"), number);
    return (int)number;
}

START_TEST(kill_9_leaves_each_upload_whole_or_absent_and_keeps_the_acknowledged)
{
    server = server_start(NULL);
    server_upload_body(&server, class_at(1));
    uint64_t seed = 9;
    double delay = 5000; /* microseconds; it homes in on the time that an upload takes */
    int stored = 1, acknowledged = 0, absent = 0;
    for (int number = 2; number < 2 + KILLS; number++) {
        const char *body = class_at(number);
        int socket = upload_begin(body);
        ck_assert(descriptor_write(socket, body, strlen(body)));
        g_usleep((gulong)(delay * 1.5 * random_fraction(&seed)));
        background_stop(server.pid, SIGKILL);
        bool answered = strstr(socket_read(socket, NULL), "200 OK") != NULL;
        close(socket);
        server_resume(&server, NULL);
        int found = class_number();
        ck_assert_msg(found == number || (found == stored && !answered), "upload %d is lost",
                      number);
        acknowledged += answered;
        absent += found != number;
        delay *= answered ? 0.75 : 1.15;
        stored = found;
    }
    ck_assert(acknowledged > 0 && acknowledged < KILLS);
    printf("kill -9 in %d uploads: %d acknowledged, %d whole but unanswered, %d absent\n", KILLS,
           acknowledged, KILLS - acknowledged - absent, absent);
}
END_TEST

START_TEST(a_backup_of_a_running_server_serves_the_same_board_and_links)
{
    server = server_start(NULL);
    server_upload_body(&server, ONE_STUDENT);
    const cJSON *link = server_link(&server, "s1");
    const char *copy = scratch_path("it's a copy.db");
    struct finished backup = test_run(grader, "backup", copy, "--db", server.database);
    assert_exit(backup, 0);
    ck_assert_int_eq(test_run(grader, "backup", server.database, "--db", copy).status, 2);
    server_act(&server, "delete", NULL);
    server.database = copy;
    server_resume(&server, NULL);
    ck_assert_str_eq(server_standings(&server), "1 s1 10");
    assert_status(server_private(&server, link), 200);
}
END_TEST

/* It holds: upload.json; a freeze; then a faster kernel from s1042. */
START_TEST(a_database_of_the_first_release_still_serves)
{
    server = (struct server){.database = scratch_path("board.db"),
                             .token = "gg_32afb967dbd82fadfedfc2f9042c04471eb804c1"};
    ck_assert_int_eq(test_run("cp", "tests/fixtures/v1/board.db", server.database).status, 0);
    server_resume(&server, NULL);
    ck_assert_str_eq(server_standings(&server), "1 Gentle Magpie 73 10000");
    const cJSON *link = server_link(&server, "s1042");
    ck_assert_str_eq(json_text_at(link, "path"),
                     "boards/sgemm/me#589ea6ec2c18578c069bf94cdd15c58a75dc0c3c");
    const cJSON *page = test_json(server_private(&server, link).body);
    ck_assert_double_eq(json_number_at(page, "history.1.gflops"), 12000);
    server_act(&server, "unfreeze", NULL);
    ck_assert_str_eq(server_standings(&server), "1 Gentle Magpie 73 12000");
    assert_status(server_post(&server, "results", test_read("tests/fixtures/v1/upload.json")), 409);
    server_upload(
        &server,
        ((struct sample_upload){.device = "Example GPU", .measured = "2031-01-01T00:00:00Z"}),
        sample_student("s1042", "a", 10, ""));
    ck_assert_str_eq(server_standings(&server), "1 s1042 10");
}
END_TEST

static const char *const near_commands[][3] = {
    {"token", NULL, "token needs one of: add, list, revoke"},
    {"token", "--db", "token needs one of: add, list, revoke"},
    {"token", "revok", "did you mean \"revoke\""},
    {"tokn", "add", "did you mean \"token\""},
};

START_TEST(a_command_of_two_words_is_helped_word_by_word)
{
    struct finished finished = test_run(grader, near_commands[_i][0], near_commands[_i][1]);
    assert_exit(finished, 2);
    assert_contains(finished.err, near_commands[_i][2]);
}
END_TEST

static const char *const strangers[][2] = {
    {"PRAGMA user_version = 99", "version 99, needs a newer gemmgrade"},
    {"PRAGMA journal_mode = DELETE; PRAGMA application_id = 7", "another program's database"},
    {NULL, "not a database"},
};

START_TEST(a_newer_or_foreign_database_is_refused_untouched)
{
    const char *path = scratch_path("board.db");
    if (strangers[_i][0]) {
        struct error error;
        sqlite3 *handle;
        database_close(database_open(path, DATABASE_CREATE, &error));
        ck_assert(sqlite3_open(path, &handle) == SQLITE_OK &&
                  sqlite3_exec(handle, strangers[_i][0], NULL, NULL, NULL) == SQLITE_OK);
        sqlite3_close(handle);
    } else {
        scratch_write("board.db", "id,rank,score,verdict,gflops\n");
    }
    const char *before = test_run("cksum", path).out;
    struct finished serve = test_run(grader, "serve", "--db", path, "--listen", "127.0.0.1:0");
    assert_exit(serve, 2);
    assert_contains(serve.err, strangers[_i][1]);
    ck_assert_str_eq(test_run("cksum", path).out, before);
}
END_TEST

START_TEST(a_taken_port_or_database_is_named)
{
    server = server_start(NULL);
    struct finished port = test_run(grader, "serve", "--db", scratch_path("other.db"), "--listen",
                                    test_format("127.0.0.1:%d", server.port));
    assert_contains(port.err, "is in use");
    struct finished file =
        test_run(grader, "serve", "--db", server.database, "--listen", "127.0.0.1:0");
    assert_contains(file.err, "another server is using");
    ck_assert_int_eq(
        test_run(grader, "serve", "--db", scratch_path("other.db"), "--listen", "8080").status, 2);
}
END_TEST

void tests_add(TCase *tests)
{
    tcase_add_test(tests, every_staff_route_refuses_a_missing_wrong_or_revoked_token);
    tcase_add_test(tests, tokens_are_listed_and_stored_only_as_hashes);
    tcase_add_test(tests, the_log_has_each_request_and_no_secret);
    tcase_add_test(tests, replies_are_typed_cached_and_under_a_strict_policy);
    tcase_add_test(tests, what_is_past_a_limit_is_refused_before_it_is_read);
    tcase_add_test(tests, a_cut_or_faulty_upload_stores_nothing);
    tcase_add_test(tests, slow_clients_lock_nobody_out);
    tcase_add_test(tests, an_idle_connection_is_closed);
    tcase_add_test(tests, sigterm_lets_an_upload_in_hand_finish);
    tcase_add_test(tests, kill_9_leaves_each_upload_whole_or_absent_and_keeps_the_acknowledged);
    tcase_add_test(tests, a_backup_of_a_running_server_serves_the_same_board_and_links);
    tcase_add_loop_test(tests, a_newer_or_foreign_database_is_refused_untouched, 0,
                        COUNT_OF(strangers));
    tcase_add_loop_test(tests, a_command_of_two_words_is_helped_word_by_word, 0,
                        COUNT_OF(near_commands));
    tcase_add_test(tests, a_database_of_the_first_release_still_serves);
    tcase_add_test(tests, a_taken_port_or_database_is_named);
}
