/* The server's queue, with this test as its worker, and `gemm-harness submit` against it. */
#include "tests/support/queue.h"

#include "grader/api/timestamp.h"
#include "harness/base/file.h"

#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

#define PRACTICE "\"per_hour\": 3, \"hands_in\": false, \"edition\": \"e1\""
#define HANDS_IN "\"per_hour\": 3, \"hands_in\": true, \"edition\": \"e1\""
#define FORMAT "\"format\": \"gemmgrade-queue/1\""

static struct server server;

/* Students a, b and c. `more` is further members for a and b. */
static void queue_open(const char *submit, const char *more)
{
    static int sequence;
    const char *body = sample_upload((struct sample_upload){.sequence = ++sequence},
                                     test_format("%s, %s, %s", sample_student("a", "x", 10, more),
                                                 sample_student("b", "y", 20, more),
                                                 sample_student("c", "z", 0, "")));
    g_autoptr(GString) text = g_string_new(body);
    ck_assert(g_string_replace(
        text, "\"device\":", test_format("\"submit\": {%s}, \"device\":", submit), 1));
    server_upload_body(&server, text->str);
}

static void queue_start(const char *submit)
{
    server = server_start((const char *const[]){"--lease", "3600", NULL});
    queue_open(submit, "");
}

static const cJSON *post(const char *route, const char *members)
{
    struct answer answer = server_post(&server, test_format("queue/%s", route),
                                       test_format("{" FORMAT "%s}", members));
    assert_status(answer, 200);
    return test_json(answer.body);
}

static const char *naming(const cJSON *job)
{
    return test_format(", \"job\": \"%s\"", json_text_at(job, "job"));
}

static const char *ids_of(const cJSON *answer)
{
    const char *ids = "";
    for (const cJSON *job = json_at(answer, "jobs")->child; job; job = job->next)
        ids = test_format("%s%s", ids, json_text_at(job, "id"));
    return ids;
}

/* Polls as a worker that holds `held`, or nothing, and returns the ids of those whom it is given.
 */
static const char *take(const char *worker, int wanted, const cJSON *held)
{
    return ids_of(post(
        "poll", test_format(", \"worker\": \"%s\", \"slots\": 2, \"wanted\": %d, \"holding\": [%s]",
                            worker, wanted, held ? test_format("{%s}", naming(held) + 1) : "")));
}

static void finish(const cJSON *job, const char *verdict)
{
    post("finish", test_format("%s, \"worker\": \"w\", \"verdict\": \"%s\", \"edition\": \"e1\","
                               " \"problem\": \"no GPU\", \"report\": \"The "
                               "\\u001b[31mreport.\\n\\u001b[1mbold\\u001b[0m\\n\","
                               " \"result\": {\"verdict\": \"%s\"}",
                               naming(job), verdict, verdict));
}

static const char *state_of(const char *id, const cJSON *job)
{
    return json_text_at(student_job(&server, id, job), "state");
}

static const cJSON *serve(const char *id, const char *text)
{
    const cJSON *job = student_submit(&server, id, text);
    ck_assert_str_eq(take("w", 1, NULL), id);
    finish(job, "passed");
    return job;
}

static const char *inbox_ids(const cJSON *after)
{
    return ids_of(post("inbox", after ? naming(after) : ", \"job\": \"\""));
}

/* `flag` may be NULL. */
static const char *queue_show(const char *flag)
{
    return test_run(GRADER, "queue", "show", "sgemm", "--server", server.url, flag).out;
}

#define assert_same_job(a, b) ck_assert_str_eq(json_text_at(a, "job"), json_text_at(b, "job"))
#define assert_other_job(a, b) ck_assert_str_ne(json_text_at(a, "job"), json_text_at(b, "job"))

START_TEST(whoever_was_served_longest_ago_goes_next)
{
    queue_start(PRACTICE);
    serve("b", "b1");
    serve("a", "a1");
    const cJSON *a = student_submit(&server, "a", "a2");
    const cJSON *b = student_submit(&server, "b", "b2");
    student_submit(&server, "c", "c1");
    ck_assert_int_eq(json_number_at(student_job(&server, "a", a), "place"), 3);
    ck_assert_int_eq(json_number_at(student_job(&server, "b", b), "place"), 2);
    ck_assert_str_eq(take("w", 3, NULL), "cba");
}
END_TEST

START_TEST(a_newer_job_takes_the_waiting_ones_place)
{
    queue_start(_i ? HANDS_IN : PRACTICE);
    const cJSON *first = student_submit(&server, "a", "a1");
    student_submit(&server, "b", "b1");
    const cJSON *second = student_submit(&server, "a", "a2");
    ck_assert_str_eq(state_of("a", first), "replaced");
    ck_assert_str_eq(take("w", 1, NULL), "a");
    student_submit(&server, "a", "a3");
    ck_assert_str_eq(take("w", 2, second), "b"); /* a has one running */
    ck_assert_str_eq(inbox_ids(NULL), _i ? "abaa" : "");
    ck_assert_str_eq(inbox_ids(second), _i ? "a" : "");
}
END_TEST

START_TEST(the_allowance_is_for_new_files_alone)
{
    queue_start(HANDS_IN);
    const cJSON *first = serve("a", "one");
    const cJSON *again = student_submit(&server, "a", "one");
    assert_same_job(again, first);
    ck_assert_int_eq(json_number_at(again, "left"), 2);
    student_submit(&server, "a", "two");
    const cJSON *third = student_submit(&server, "a", "three");
    struct answer refused = student_call(&server, "a", "jobs", submission_body("four"));
    assert_status(refused, 429);
    assert_contains(refused.body, "try again in 60 minutes, at 2");
    assert_contains(refused.headers, "Retry-After: 3");
    ck_assert_str_eq(state_of("a", third), "waiting");

    /* Going back to a file is a new attempt, with the stored answer. */
    const cJSON *back = student_submit(&server, "a", "one");
    assert_other_job(back, first);
    assert_contains(json_text_at(back, "report"), "report.");
    ck_assert_str_eq(state_of("a", third), "replaced");
    ck_assert_str_eq(inbox_ids(third), "a");
    ck_assert_int_eq(json_number_at(student_submit(&server, "b", "one"), "left"), 2);
}
END_TEST

START_TEST(an_edited_assignment_outdates_a_stored_answer)
{
    queue_start(HANDS_IN);
    const cJSON *first = serve("a", "one");
    queue_open("\"per_hour\": 1, \"hands_in\": true, \"edition\": \"e2\"", "");
    const cJSON *again = student_submit(&server, "a", "one");
    assert_same_job(again, first);
    ck_assert_str_eq(json_text_at(again, "state"), "waiting");
}
END_TEST

START_TEST(the_same_file_is_a_new_attempt_after_practice_or_a_teammate)
{
    queue_start(PRACTICE);
    const cJSON *practice = student_submit(&server, "a", "one");
    queue_open(HANDS_IN, "\"team\": \"red\"");
    const cJSON *first = student_submit(&server, "a", "one");
    assert_other_job(first, practice);
    student_submit(&server, "c", "other");
    assert_same_job(student_submit(&server, "a", "one"), first);
    student_submit(&server, "b", "two");
    assert_other_job(student_submit(&server, "a", "one"), first);
}
END_TEST

START_TEST(the_same_file_is_a_new_attempt_after_another_at_the_course_site)
{
    queue_start(HANDS_IN);
    const cJSON *first = serve("a", "one");
    queue_open(HANDS_IN, test_format("\"submitted\": \"%s\"", timestamp_of(time(NULL) + 1).text));
    assert_other_job(student_submit(&server, "a", "one"), first);
}
END_TEST

START_TEST(an_older_job_that_staff_retry_never_replaces_a_newer)
{
    queue_start(PRACTICE);
    const cJSON *older = serve("a", "one");
    const cJSON *newer = student_submit(&server, "a", "two");
    ck_assert_str_eq(take("w", 1, NULL), "a");
    post("retry", naming(older));
    finish(newer, "system-error");
    ck_assert_str_eq(state_of("a", newer), "waiting");
}
END_TEST

START_TEST(the_cut_off_refuses_new_work_but_not_a_receipt)
{
    queue_start(HANDS_IN);
    const char *past = test_keep(g_strdup(timestamp_of(time(NULL) - 60).text));
    ck_assert(cJSON_IsFalse(json_at(student_submit(&server, "a", "one"), "late")));
    queue_open(HANDS_IN, test_format("\"due\": \"%s\"", past));
    const cJSON *late = student_submit(&server, "a", "two");
    ck_assert(cJSON_IsTrue(json_at(late, "late")));
    queue_open(HANDS_IN, test_format("\"cutoff\": \"%s\"", past));
    struct answer refused = student_call(&server, "a", "jobs", submission_body("one"));
    assert_status(refused, 403);
    assert_contains(refused.body, past);
    assert_same_job(student_submit(&server, "a", "two"), late);
    student_submit(&server, "c", "in time");
    queue_open("\"per_hour\": 0", "");
    assert_status(student_call(&server, "c", "jobs", submission_body("shut")), 403);
}
END_TEST

START_TEST(a_job_goes_back_and_is_set_aside_after_three_tries)
{
    queue_start(PRACTICE);
    const cJSON *job = student_submit(&server, "a", "one");
    ck_assert_int_eq(json_number_at(job, "workers"), 0);
    for (int lost = 0; lost < 4; lost++) /* an answer that never arrives costs no try */
        ck_assert_str_eq(take("dies", 1, NULL), "a");
    ck_assert_str_eq(take("w", 1, NULL), "");
    background_stop(server.pid, SIGTERM);
    server_resume(&server, (const char *const[]){"--lease", "1", NULL});
    student_await(&server, "a", job, "waiting");
    while (json_number_at(test_json(queue_show("--json")), "jobs.0.tries") == 0)
        g_usleep(100000);
    for (int try = 2; try <= 3; try++) {
        ck_assert_str_eq(take("w", 1, NULL), "a");
        finish(job, "system-error");
        finish(job, "system-error");
    }
    ck_assert_str_eq(state_of("a", job), "set-aside");
    ck_assert_str_eq(take("w", 1, NULL), "");
    const char *shown = queue_show(NULL);
    assert_contains(shown, "1 set-aside");
    assert_contains(shown, "no GPU");
    assert_contains(shown, "dies");
    const char *key = json_text_at(job, "job");
    assert_exit(test_run(GRADER, "queue", "retry", "sgemm", key, "--server", server.url), 0);
    ck_assert_str_eq(take("w", 1, NULL), "a");
    assert_exit(test_run(GRADER, "queue", "drop", "sgemm", key, "--server", server.url), 0);
    finish(job, "passed");
    ck_assert_str_eq(state_of("a", job), "dropped");
}
END_TEST

START_TEST(a_killed_server_keeps_jobs_and_leases_and_a_pause)
{
    queue_start(HANDS_IN);
    const cJSON *running = student_submit(&server, "a", "one");
    ck_assert_str_eq(take("w", 1, NULL), "a");
    assert_exit(test_run(GRADER, "queue", "pause", "sgemm", "--server", server.url), 0);
    const cJSON *waiting = student_submit(&server, "b", "two");
    background_stop(server.pid, SIGKILL);
    server_resume(&server, NULL);
    ck_assert_str_eq(take("other", 2, NULL), "");
    ck_assert_str_eq(state_of("a", running), "running");
    const cJSON *again = student_submit(&server, "b", "two");
    assert_same_job(again, waiting);
    ck_assert(cJSON_IsTrue(json_at(again, "paused")));
    assert_exit(test_run(GRADER, "queue", "resume", "sgemm", "--server", server.url), 0);
    ck_assert_str_eq(take("other", 2, NULL), "b");
}
END_TEST

START_TEST(each_credential_reaches_only_its_own)
{
    queue_start(PRACTICE);
    const cJSON *job = student_submit(&server, "a", "a-private-kernel");
    const char *route = test_format("jobs/%s", json_text_at(job, "job"));
    const char *source = test_format("%s/source", route);
    const cJSON *own = test_json(student_call(&server, "a", source, NULL).body);
    ck_assert_str_eq(json_text_at(own, "files.0.name"), "my.cl");
    ck_assert_str_eq(json_text_at(own, "files.0.base64"), "YS1wcml2YXRlLWtlcm5lbA==");
    assert_status(student_call(&server, "b", route, NULL), 404);
    assert_status(student_call(&server, "b", source, NULL), 404);
    assert_lacks(student_call(&server, "b", "jobs", NULL).body, "my.cl");
    assert_contains(student_call(&server, "a", "jobs", NULL).body, "my.cl");
    assert_status(student_call(&server, "a", "queue/poll", "{}"), 401);

    const char *worker = test_format("Authorization: Bearer %s", worker_token(&server, "gpu"));
    static const struct {
        const char *method, *route;
        int status; /* 400 means that it was let in, and its body was read */
    } calls[] = {
        {"POST", "queue/poll", 400},  {"POST", "queue/finish", 400},
        {"POST", "queue/inbox", 400}, {"POST", "results", 400},
        {"GET", "links", 403},        {"GET", "queue", 403},
        {"POST", "queue/pause", 403}, {"POST", "queue/drop", 403},
        {"POST", "forget", 403},      {"POST", "results?force=true", 403},
        {"POST", "delete", 403},      {"GET", "jobs", 404},
    };
    for (size_t i = 0; i < COUNT_OF(calls); i++)
        assert_status(http_send(calls[i].method,
                                test_format("%s" BOARD_API "/%s", server.url, calls[i].route),
                                worker, calls[i].method[0] == 'P' ? "{}" : NULL),
                      calls[i].status);

    const char *revoked = student_header(&server, "a");
    server_act(&server, "revoke-link", "a");
    assert_status(http_send("POST", test_format("%s" BOARD_API "/jobs", server.url), revoked,
                            submission_body("two")),
                  404);
    ck_assert_str_eq(state_of("a", job), "waiting");
}
END_TEST

START_TEST(forgetting_a_student_erases_their_sources)
{
    queue_start(HANDS_IN);
    serve("a", "a-private-kernel");
    server_act(&server, "forget", "a");
    ck_assert_str_eq(inbox_ids(NULL), "");
    assert_exit(test_run("grep", "-qs", "-e", "YS1wcml2YXRlLWtlcm5lbA", "-e", "31mreport",
                         server.database, test_format("%s-wal", server.database)),
                1);
}
END_TEST

START_TEST(too_large_a_submission_is_told_the_limit)
{
    queue_start(PRACTICE);
    const char *text = test_keep(g_strnfill(_i ? 3 * MIB : MIB + 1, 'x'));
    struct answer refused = student_call(&server, "a", "jobs", submission_body(text));
    assert_status(refused, 413);
    assert_contains(refused.body, "1,024 KiB in all");
}
END_TEST

static const char *submit_prepare(void)
{
    g_setenv("XDG_CONFIG_HOME", scratch_path("config"), true);
    g_setenv("OCL_ICD_VENDORS", scratch_path("no-drivers"), true);
    scratch_write("mine/inner/tile.h", "#define TILE 8\n");
    scratch_write("mine/notes.txt", "not part of it\n");
    return scratch_write("mine/fast.cl", "#include \"inner/tile.h\"\r\n// \xe9t\xe9\r\n");
}

START_TEST(submit_survives_ctrl_c_and_reports_as_test_does)
{
    queue_start(HANDS_IN);
    queue_open(HANDS_IN, "\"due\": \"2001-01-01T00:00:00Z\"");
    const char *kernel = submit_prepare(), *log = scratch_path("log"), *json = scratch_path("json");
    g_setenv("GEMMGRADE_LINK", student_link(&server, "a"), true);
    const char *const words[] = {HARNESS, "submit", kernel, "--json", json, NULL};
    GPid first = background_start(words, log);
    ck_assert_str_eq(log_await(log, "Place 1 in the queue."),
                     " None of the course's machines is taking jobs, so your job waits.");
    assert_contains(test_run("sha256sum", kernel).out, log_await(log, "SHA-256: "));
    log_await(log, "it is late");
    ck_assert_int_eq(background_stop(first, SIGINT), 128 + SIGINT);

    log = scratch_path("second-log");
    GPid second = background_start(words, log);
    log_await(log, "uses none of your allowance. You have 2 of 3");
    const cJSON *job = json_at(post("inbox", ", \"job\": \"\""), "jobs.0");
    ck_assert_str_eq(json_text_at(job, "files.1.name"), "inner/tile.h");
    ck_assert_int_eq(cJSON_GetArraySize(json_at(job, "files")), 2);
    finish(job, _i ? "passed" : "race");
    log_await(log, "Rank: 2 of 2 on the board");
    ck_assert_int_eq(background_stop(second, 0), _i ? 0 : 1);
    assert_contains(test_read(log), "The ?[31mreport.\nbold\n");
    ck_assert_str_eq(json_text_at(test_json(test_read(json)), "verdict"), _i ? "passed" : "race");
    struct finished piped = test_run(HARNESS, "submit", kernel, "--json", "-");
    ck_assert_int_eq(json_number_at(test_json(piped.out), "job.rank"), 2);
    assert_lacks(json_text_at(test_json(piped.out), "job.report"), "\033");
    assert_contains(json_text_at(test_json(piped.out), "job.coloured_report"), "\033[1mbold");
    ck_assert(!path_is_folder(scratch_path("config")));
}
END_TEST

static struct finished submit_typing(const char *kernel, const char *typed)
{
    return test_run("sh", "-c", "printf %s \"$2\" | \"$0\" submit \"$1\" --no-wait", HARNESS,
                    kernel, typed);
}

START_TEST(submit_asks_for_the_link_once)
{
    queue_start(PRACTICE);
    const char *kernel = submit_prepare();
    struct finished none = submit_typing(kernel, "");
    assert_exit(none, 2);
    assert_contains(none.err, "GEMMGRADE_LINK");
    assert_exit(submit_typing(kernel, test_format("%s0\n", student_link(&server, "a"))), 2);
    ck_assert(!path_is_folder(scratch_path("config")));

    struct finished asked =
        submit_typing(kernel, test_format("%s\r\n", student_link(&server, "a")));
    assert_exit(asked, 0);
    assert_contains(asked.out, "as practice");
    const char *kept = test_run("find", scratch_path("config"), "-type", "f", "-perm", "600").out;
    assert_contains(kept, "config/gemmgrade/sgemm-");
    assert_exit(submit_typing(kernel, ""), 0);

    server_act(&server, "revoke-link", "a");
    struct finished revoked = submit_typing(kernel, "");
    assert_exit(revoked, 2);
    assert_contains(revoked.err, "revoked");
    assert_exit(submit_typing(kernel, student_link(&server, "a")), 0);
}
END_TEST

void tests_add(TCase *tests)
{
    tcase_add_test(tests, whoever_was_served_longest_ago_goes_next);
    tcase_add_loop_test(tests, a_newer_job_takes_the_waiting_ones_place, 0, 2);
    tcase_add_test(tests, the_allowance_is_for_new_files_alone);
    tcase_add_test(tests, an_edited_assignment_outdates_a_stored_answer);
    tcase_add_test(tests, the_same_file_is_a_new_attempt_after_practice_or_a_teammate);
    tcase_add_test(tests, the_same_file_is_a_new_attempt_after_another_at_the_course_site);
    tcase_add_test(tests, an_older_job_that_staff_retry_never_replaces_a_newer);
    tcase_add_test(tests, the_cut_off_refuses_new_work_but_not_a_receipt);
    tcase_add_test(tests, a_job_goes_back_and_is_set_aside_after_three_tries);
    tcase_add_test(tests, a_killed_server_keeps_jobs_and_leases_and_a_pause);
    tcase_add_test(tests, each_credential_reaches_only_its_own);
    tcase_add_test(tests, forgetting_a_student_erases_their_sources);
    tcase_add_loop_test(tests, too_large_a_submission_is_told_the_limit, 0, 2);
    tcase_add_loop_test(tests, submit_survives_ctrl_c_and_reports_as_test_does, 0, 2);
    tcase_add_test(tests, submit_asks_for_the_link_once);
}
