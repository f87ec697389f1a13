/* `upload` and staff's other commands, from a run folder to the real server, directly and through
 * nginx. The results are written straight to the store, so that their speeds are known. */
#include "grader/store/manifest.h"
#include "grader/store/results.h"
#include "harness/base/process.h"
#include "tests/support/class.h"
#include "tests/support/proxy.h"

#include <math.h>
#include <sys/socket.h>

#define ASSIGNMENT                                                                                \
    "{\"title\": \"Fast products\", \"board\": {\"names\": \"nickname\"}, \"cases\": ["           \
    " {\"name\": \"open\", \"group\": \"timed\", \"shape\": \"64x64x64\", \"points\": 50},"       \
    " {\"name\": \"surprise\", \"group\": \"timed\", \"shape\": \"777x555x333\", \"points\": 50," \
    "  \"hidden\": true}],"                                                                       \
    " \"baselines\": [{\"device\": \"Test GPU\", \"speeds\": [{\"shape\": \"64x64x64\","          \
    "  \"gflops\": 400}, {\"shape\": \"777x555x333\", \"gflops\": 100}],"                         \
    "  \"rungs\": [{\"name\": \"01\", \"title\": \"Naive\", \"gflops\": 5}]}]}"
#define ROSTER "id,name,nickname,off_board\ns0,Étudiant Un,=1+1,\ns1,학생 일,Two,"

#define FAILS 0.0
#define UNMEASURED NAN

static const char *const grader = GRADER;
static struct error error;
static struct server server;

static void result_store(const struct store *store, struct hash source, double gflops,
                         const char *detail)
{
    static struct assignment assignment;
    static struct result result;
    assert_ok(assignment_load(store_copy_path(store, COPY_ASSIGNMENT).text, &assignment, &error),
              error);
    result_init(&result);
    result.device = store->device;
    for (size_t i = 0; i < assignment.case_count; i++) {
        struct case_result *added = result_add_case(&result, &assignment.cases[i]);
        added->verdict = gflops == FAILS ? VERDICT_WRONG_ANSWER : VERDICT_PASSED;
        if (gflops != FAILS)
            added->speed = (struct speed){gflops, gflops, gflops};
    }
    const enum finding_kind kinds[] = {FINDING_COMPILER_WARNING, FINDING_PRINTF};
    for (size_t i = 0; detail && i < COUNT_OF(kinds); i++) {
        struct finding note = {kinds[i], .summary = "Look.", .detail = (char *)detail};
        assert_ok(result_add_finding(&result, &note, &error), error);
    }
    result_conclude(&result);
    struct record record = {.measured = 1900000000};
    struct result_key key = {setup_of(&assignment, &store->device), source};
    assert_ok(results_add(store, key, STANDING_COUNTS, &result, &record, &error), error);
    result_free(&result);
}

/* Grades s0, s1 and so on, who take the speeds in turn. `detail` goes into everyone's feedback. */
static const char *run_make(size_t students, const double *speeds, size_t speed_count,
                            const char *detail)
{
    const char *folder = scratch_path("run");
    struct store store;
    assert_ok(store_open(&store, folder, STORE_CREATE, &error), error);
    scratch_write("run/assignment.json", ASSIGNMENT);
    store.device = (struct device){"Test GPU", DEVICE_GPU};
    assert_ok(store_save(&store, &error), error);
    struct manifest manifest = manifest_empty();
    for (size_t i = 0; i < students; i++) {
        double gflops = speeds[i % speed_count];
        const char *kernel = test_format("%g", gflops);
        struct hash source = hash_of(kernel, strlen(kernel));
        struct attempt *attempt = attempt_new(SITE_PLAIN, test_format("s%zu", i));
        attempt->state = ATTEMPT_READY;
        attempt->source = source;
        g_ptr_array_add(manifest.attempts, attempt);
        if (i < speed_count && !isnan(gflops))
            result_store(&store, source, gflops, detail);
    }
    assert_ok(manifest_save(&store, &manifest, &error), error);
    manifest_free(&manifest);
    store_close(&store);
    return folder;
}

static const char *class_grade(double s0, double s1)
{
    const char *run = run_make(3, (double[]){s0, s1, FAILS}, 3, NULL);
    scratch_write("run/roster.csv", ROSTER "\ns2,,,\n");
    return run;
}

static struct finished expect(int status, struct finished finished, const char *part)
{
    assert_exit(finished, status);
    const char *both = test_format("%s%s", finished.out, finished.err);
    assert_contains(both, part);
    assert_lacks(both, server.token);
    return finished;
}

#define upload(run, url, ...) test_run(grader, "upload", run, "--server", url, __VA_ARGS__)

START_TEST(a_run_reaches_the_board_and_an_older_copy_cannot_undo_it)
{
    server = server_start(NULL);
    const char *run = class_grade(10, 20);
    expect(0, upload(run, server.url, NULL),
           test_format("Uploaded 3 students: %s/boards/sgemm", server.url));
    expect(0, upload(run, test_format("%s/", server.url), NULL), "Already up to date");
    ck_assert_str_eq(server_standings(&server), "1 Two 20, 2 =1+1 10");
    ck_assert_double_eq(json_number_at(server_board(&server), "entries.0.baseline_share"), 0.1);
    ck_assert_str_eq(json_text_at(server_board(&server), "rungs.0.title"), "Naive");

    const char *copy = scratch_path("copy");
    expect(0, test_run("cp", "-R", run, copy), "");
    expect(0, upload(class_grade(30, UNMEASURED), server.url, NULL), "Not measured yet: 1 of 3");
    expect(3, upload(copy, server.url, NULL), "--force");
    ck_assert_str_eq(server_standings(&server), "1 =1+1 30");
    ck_assert_double_eq(json_number_at(server_board(&server), "unranked"), 2);
    class_grade(30, 20);
    scratch_write("run/roster.csv", ROSTER "yes\n");
    expect(0, upload(run, server.url, NULL), "Uploaded");
    ck_assert_str_eq(server_standings(&server), "1 =1+1 30");
    expect(0, upload(copy, server.url, "--board", "other"), "/boards/other");
    expect(0, upload(copy, server.url, "--force"), "Uploaded");
    ck_assert_str_eq(server_standings(&server), "1 Two 20, 2 =1+1 10");
}
END_TEST

START_TEST(a_student_whose_id_changes_is_listed_once_and_other_runs_stay)
{
    server = server_start(NULL);
    const char *run = class_grade(10, 20);
    const char *body = test_run(grader, "upload", run, "--dry-run").out;
    server_upload(&server,
                  ((struct sample_upload){.setup = json_text_at(test_json(body), "setup")}),
                  sample_student("elsewhere", "a", 5, "\"nickname\": \"Other\""));
    expect(0, upload(run, server.url, NULL), "Uploaded");
    scratch_write("run/roster.csv", "id,nickname,github\ns0,One,\nu1,Two,s1\ns2,,\n");
    expect(0, upload(run, server.url, NULL), "Took 1 off the board");
    ck_assert_str_eq(server_standings(&server), "1 Two 20, 2 One 10, 3 Other 5");
    ck_assert_str_eq(json_text_at(server_link(&server, "u1"), "name"), "Two");
    scratch_write("run/roster.csv", ROSTER "\ns2,,,\n");
    expect(0, upload(run, server.url, NULL), "Took 1 off the board");
    ck_assert_str_eq(json_text_at(server_link(&server, "s1"), "name"), "Two");
    ck_assert_str_eq(server_standings(&server), "1 Two 20, 2 =1+1 10, 3 Other 5");
}
END_TEST

#define KEEP_BEST_BY_ID CLASS_BASELINE ", \"board\": {\"keep\": \"best\", \"names\": \"id\"}"

START_TEST(under_best_the_board_follows_a_corrected_roster_and_waits_for_new_limits)
{
    server = server_start(NULL);
    const char *run =
        class_run(class_assignment(KEEP_BEST_BY_ID),
                  (struct classmate_result[]){{"fast", 30}, {"slow", 20}, {"ill", 40}, {0}});
    scratch_write("run/overrides.csv", "id,score,reason\ns3,excused,illness\n");
    scratch_write("run/roster.csv", "id,github\ns1,fast\ns2,slow\ns3,ill\n");
    expect(0, upload(run, server.url, NULL), "Uploaded");
    ck_assert_str_eq(server_standings(&server), "1 s1 30, 2 s2 20");
    scratch_write("run/roster.csv", "id,github\ns1,slow\ns2,fast\ns3,ill\n");
    expect(0, upload(run, server.url, NULL), "Uploaded");
    ck_assert_str_eq(server_standings(&server), "1 s2 30, 2 s1 20");

    const cJSON *board = server_board(&server);
    scratch_write("run/assignment.json", class_assignment(KEEP_BEST_BY_ID ", \"tolerance\": 32"));
    expect(3, upload(run, server.url, NULL), "run \"gemm-grader grade\", then upload");
    ck_assert(cJSON_Compare(server_board(&server), board, true));
}
END_TEST

START_TEST(each_student_is_sent_with_their_time_and_their_own_cutoff)
{
    const char *run = class_run(
        class_assignment(CLASS_BASELINE ", \"late\": {\"cutoff\": \"2030-03-01 12:00\","
                                        " \"time_zone\": \"Asia/Seoul\", \"grace_minutes\": 5}"),
        (struct classmate_result[]){{"s1", 30}, {"s2", 20}, {0}});
    scratch_write("run/times.csv", "id,time\ns1,2030-03-01 10:00\n");
    scratch_write("run/overrides.csv", "id,extension,reason\ns2,2 days,illness\n");
    const cJSON *body = test_json(test_run(grader, "upload", run, "--dry-run").out);
    ck_assert_str_eq(json_text_at(body, "students.0.submitted"), "2030-03-01T01:00:00Z");
    ck_assert_str_eq(json_text_at(body, "students.0.cutoff"), "2030-03-01T03:05:00Z");
    ck_assert_str_eq(json_text_at(body, "students.1.submitted"), "");
    ck_assert_str_eq(json_text_at(body, "students.1.cutoff"), "2030-03-03T03:05:00Z");
}
END_TEST

START_TEST(a_dry_run_prints_the_body_which_has_no_name_and_no_hidden_shape)
{
    server = server_start(NULL);
    const char *run = class_grade(10, 20);
    const char *body = expect(0, test_run(grader, "upload", run, "--dry-run"), "64x64x64").out;
    assert_lacks(body, "Étudiant");
    ck_assert(!g_regex_match_simple("777.{1,2}555", body, 0, 0));
    assert_status(server_get(&server, BOARD_API), 404);
    server_upload_body(&server, body);
    expect(0, upload(run, server.url, NULL), "Already up to date");
    const char *board = server_get(&server, BOARD_API).body;
    assert_lacks(board, "surprise");
}
END_TEST

START_TEST(two_thousand_students_with_too_much_feedback_fit_through_nginx)
{
    server = server_start(NULL);
    char *detail = test_keep(g_strnfill(4500, 'x'));
    for (size_t i = 90; i < 4500; i += 90)
        detail[i] = '\n';
    const char *run = run_make(2000, (double[]){10, 20}, 2, detail);
    expect(0, upload(run, proxy_start(&server, "").http, NULL), "Uploaded 2000 students");
    const char *page = server_private(&server, server_link(&server, "s1999")).body;
    assert_contains(page, "xxxxxxxxxx");
    assert_contains(page, "The rest is too long to show here");
}
END_TEST

START_TEST(tls_is_verified_and_links_carry_the_sub_path)
{
    server = server_start(NULL);
    struct proxy proxy = proxy_start(&server, "");
    const char *run = class_grade(10, 20);
    expect(3, upload(run, proxy.https, NULL), "--cacert");
    const char *misnamed = test_format("https://localhost%s", strrchr(proxy.https, ':'));
    expect(3, upload(run, misnamed, "--cacert", proxy.certificate), "certificate");
    assert_status(server_get(&server, BOARD_API), 404);
    expect(0, upload(run, proxy.https, "--cacert", proxy.certificate), "Uploaded");
    const char *path = json_text_at(server_link(&server, "s0"), "path");
    expect(0,
           test_run(grader, "link", "list", "sgemm", "--server", proxy.https, "--cacert",
                    proxy.certificate),
           test_format("id,name,link\ns0,'=1+1,%s/%s\n", proxy.https, path));
}
END_TEST

START_TEST(passing_failures_are_retried_and_others_explained)
{
    server = server_start(NULL);
    struct proxy proxy = proxy_start(
        &server,
        test_format("location /moved/ { return 307 %s" BOARD_API "/results; }\n"
                    "location /later/ { add_header Retry-After 3600 always; return 429; }\n"
                    "location /login/ { return 200 '<html>'; }\n"
                    "location /other/ { return 200 '{}'; }\n"
                    "location /small/ { client_max_body_size 1; proxy_pass %s/; }\n"
                    "location /busy/ { if (-f %s) { rewrite ^/busy(.*) /gemm$1 last; }\n"
                    "  add_header Retry-After 2 always; return 503; }",
                    server.url, server.url, scratch_path("ready")));
    const char *site = test_keep(g_path_get_dirname(proxy.http));
    const char *run = class_grade(10, 20);
    const char *const failures[][2] = {
        {"/moved", "never follows a redirect"}, {"/later", "try again in 60 minutes"},
        {"/login", "not a gemmgrade server's"}, {"/other", "did not confirm"},
        {"/small", "client_max_body_size"},     {"/absent", "front page"},
    };
    for (size_t i = 0; i < COUNT_OF(failures); i++) {
        const char *url = test_format("%s%s", site, failures[i][0]);
        const char *printed = expect(3, upload(run, url, NULL), failures[i][1]).err;
        assert_lacks(printed, "trying again");
    }
    assert_status(server_get(&server, BOARD_API), 404);

    const char *log = scratch_path("upload.log");
    double start = clock_seconds();
    GPid pid = background_start(
        (const char *[]){grader, "upload", run, "--server", test_format("%s/busy", site), NULL},
        log);
    log_await(log, "trying again in 2.0 s");
    scratch_write("ready", "");
    ck_assert_int_eq(background_stop(pid, 0), 0);
    ck_assert_double_ge(clock_seconds() - start, 2);
    ck_assert_str_eq(server_standings(&server), "1 Two 20, 2 =1+1 10");
}
END_TEST

START_TEST(an_absent_or_silent_server_is_given_up_on)
{
    server = server_start(NULL);
    const char *run = class_grade(10, 20);
    int port;
    int socket = socket_reserve(&port);
    const char *url = test_format("http://127.0.0.1:%d", port);
    const char *printed = expect(3, upload(run, url, "--retries", "1"), "server is running").err;
    assert_contains(printed, "trying again");
    ck_assert_int_eq(listen(socket, 1), 0);
    expect(3, upload(run, url, "--retries", "0", "--timeout", "1"), "raise --timeout");
}
END_TEST

START_TEST(the_token_is_read_as_saved_and_goes_through_no_proxy)
{
    server = server_start(NULL);
    const char *run = class_grade(10, 20);
    int port;
    socket_reserve(&port);
    g_setenv("http_proxy", test_format("http://127.0.0.1:%d", port), TRUE);
    g_setenv("no_proxy", "", TRUE);
    g_setenv("GEMMGRADE_TOKEN", "gg_wrong", TRUE);
    expect(3, upload(run, server.url, NULL), "token add");
    const char *file = scratch_write("ta.token", test_format("\xEF\xBB\xBF%s \r\n", server.token));
    expect(0, upload(run, server.url, "--token-file", file), "Uploaded");
    expect(2, upload(run, server.url, "--token-file", server.token), "not the token itself");
    g_setenv("GEMMGRADE_TOKEN", "gg_a\r\nX-More: 1", TRUE);
    expect(2, upload(run, server.url, NULL), "just the one line");
    g_unsetenv("GEMMGRADE_TOKEN");
    expect(2, upload(run, server.url, NULL), "there is no token");
}
END_TEST

START_TEST(staff_commands_do_what_they_say)
{
    server = server_start(NULL);
    const char *run = class_grade(10, 20);
    expect(3, test_run(grader, "board", "freeze", "sgemm", "--server", server.url), "no board");
    expect(0, upload(run, server.url, NULL), "Uploaded");
    expect(3, test_run(grader, "board", "hide", "typo", "s1", "--server", server.url), "no board");
    expect(3, test_run(grader, "board", "hide", "sgemm", "s9", "--server", server.url),
           "no student");
    const char *const steps[][3] = {
        {"hide", "s1", "1 =1+1 10"},   {"unhide", "s1", "1 Two 20, 2 =1+1 10"},
        {"forget", "s0", "1 Two 20"},  {"freeze", NULL, "1 Two 20"},
        {"readmit", "s0", "1 Two 20"}, {"unfreeze", NULL, "1 Two 20, 2 =1+1 10"},
    };
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        expect(0,
               test_run(grader, "board", steps[i][0], "--server", server.url, "sgemm", steps[i][1]),
               "");
        expect(0, upload(run, server.url, NULL), "");
        ck_assert_str_eq(server_standings(&server), steps[i][2]);
    }
    const cJSON *old = server_link(&server, "s1");
    const char *printed =
        expect(0, test_run(grader, "link", "revoke", "sgemm", "S1", "--server", server.url), "")
            .out;
    assert_contains(printed, json_text_at(server_link(&server, "s1"), "path"));
    assert_lacks(printed, "s0,");
    assert_status(server_private(&server, old), 404);
    expect(2, test_run(grader, "board", "freeze", "../x", "--server", server.url),
           "a board's name");
    expect(2, test_run(grader, "board", "delete", "sgemm", "--server", server.url), "--yes");
    expect(0, test_run(grader, "board", "delete", "sgemm", "--yes", "--server", server.url),
           "deleted");
    assert_status(server_get(&server, BOARD_API), 404);
}
END_TEST

void tests_add(TCase *tests)
{
    tcase_add_test(tests, a_run_reaches_the_board_and_an_older_copy_cannot_undo_it);
    tcase_add_test(tests, a_student_whose_id_changes_is_listed_once_and_other_runs_stay);
    tcase_add_test(tests, under_best_the_board_follows_a_corrected_roster_and_waits_for_new_limits);
    tcase_add_test(tests, each_student_is_sent_with_their_time_and_their_own_cutoff);
    tcase_add_test(tests, a_dry_run_prints_the_body_which_has_no_name_and_no_hidden_shape);
    tcase_add_test(tests, two_thousand_students_with_too_much_feedback_fit_through_nginx);
    tcase_add_test(tests, tls_is_verified_and_links_carry_the_sub_path);
    tcase_add_test(tests, passing_failures_are_retried_and_others_explained);
    tcase_add_test(tests, an_absent_or_silent_server_is_given_up_on);
    tcase_add_test(tests, the_token_is_read_as_saved_and_goes_through_no_proxy);
    tcase_add_test(tests, staff_commands_do_what_they_say);
}
