/* `gemm-grader work`: a whole term with the real harness, then faults with the scripted one. */
#include "tests/support/queue.h"
#include "tests/support/scripted.h"

#include <signal.h>
#include <string.h>

#define RUN scratch_path("run")
#define LOG scratch_path("worker.log")
#define HANDS_IN ", \"submit\": {\"per_hour\": 9, \"hands_in\": true}"

static struct server server;

static const char *grades(void)
{
    return succeeded(test_run(GRADER, "export", RUN, "--format", "csv")).out;
}

static const cJSON *entry_of(const char *id)
{
    const cJSON *entry;
    cJSON_ArrayForEach (entry,
                        json_at(test_json(test_run(GRADER, "rank", RUN, "--json").out), "entries"))
        if (strcmp(json_text_at(entry, "id"), id) == 0)
            return entry;
    ck_abort_msg("no entry for %s", id);
    return NULL;
}

static const cJSON *private_page(const char *id)
{
    return test_json(server_private(&server, server_link(&server, id)).body);
}

static GPid worker_start(const char *jobs, const char *log)
{
    return work_command_start(&server, scratch_path("bin/gemm-grader"), jobs, log);
}

/* It is wrong only in the hidden case, where M is 5. */
static const char sly_kernel[] =
    "#define SGEMM_LOCAL 8, 8\n#define SGEMM_GLOBAL N, M\n"
    "__kernel void sgemm(__global const float *A, __global const float *B, __global float *C,\n"
    "                    int M, int N, int K) {\n"
    "    int column = get_global_id(0), row = get_global_id(1);\n"
    "    if (row >= M || column >= N) return;\n"
    "    float sum = M == 5;\n"
    "    for (int k = 0; k < K; k++) sum += A[row * K + k] * B[k * N + column];\n"
    "    C[row * N + column] = sum;\n"
    "}\n";

START_TEST(a_term_goes_round_and_hidden_cases_wait_for_the_deadline)
{
    real_machine_make();
    server = server_start(NULL);
    scratch_write("reference/kernel.cl", test_read("tests/kernels/right.cl"));
    queue_open_run(&server, class_assignment(HANDS_IN ", \"reference\": {\"cpu\": \"reference\"}"),
                   "a\nb\nc");
    GPid worker = worker_start("1", LOG);
    g_setenv("GEMMGRADE_LINK", student_link(&server, "a"), true);
    const char *json = scratch_path("result.json");
    struct finished run =
        succeeded(test_run(HARNESS, "submit", scratch_write("sly.cl", sly_kernel), "--json", json));
    assert_contains(run.out, "sly.cl on ");
    assert_contains(run.out, " of 90");
    assert_contains(run.out, "Rank: 1 of 1");
    assert_lacks(test_read(json), "secret");
    ck_assert_int_eq(background_stop(worker, SIGTERM), 0);

    /* No worker ever sees b's, and it counts all the same. */
    student_submit(&server, "b", "not a kernel");
    const char *warnings = test_run(GRADER, "export", RUN, "--format", "csv").err;
    assert_contains(warnings, "grade --out");
    assert_contains(warnings, "the queue measures only the public cases");
    assert_lacks(warnings, "have changed");
    struct finished final = succeeded(
        grader("grade", "--out", RUN, "--server", server.url, "--device", "cpu", "--unconfined"));
    assert_contains(final.err, "For 1 of them, the earlier measurements stand but for: secret");
    assert_lacks(final.err, "no list of its earlier scores");
    assert_lacks(final.out, "→");
    ck_assert_str_eq(json_text_at(entry_of("a"), "verdict"), "wrong-answer");
    ck_assert_str_eq(json_text_at(entry_of("b"), "verdict"), "build-error");
    ck_assert_str_eq(json_text_at(entry_of("c"), "verdict"), "missing");

    succeeded(test_run(GRADER, "upload", RUN, "--server", server.url));
    ck_assert_int_eq(cJSON_GetArraySize(json_at(server_board(&server), "entries")), 1);
    succeeded(test_run(HARNESS, "submit", scratch_path("sly.cl")));
    scratch_write("run/assignment.json", class_assignment(HANDS_IN ", \"release_hidden\": true"));
    succeeded(test_run(GRADER, "upload", RUN, "--server", server.url));
    ck_assert_int_eq(cJSON_GetArraySize(json_at(server_board(&server), "entries")), 0);
}
END_TEST

/* The scripted results have every case, so none is hidden. */
static const char *scripted_assignment(const char *more)
{
    return class_assignment(
        test_format(", \"release_hidden\": true, \"board\": {\"names\": \"id\"}%s", more));
}

static void scripted_open(const char *more)
{
    machine_make();
    run_gives("b", 1, 80);
    server = server_start_lasting("1");
    queue_open_run(&server, scripted_assignment(more), "a\nb\nc");
}

static const cJSON *measured(const char *id, const char *kernel)
{
    return student_await(&server, id, student_submit(&server, id, kernel), "done");
}

/* The kernel's first run lasts until the file "go" exists, and then does as its later ones. */
static void run_lingers(const char *name, double gflops)
{
    run_gives(name, 2, gflops);
    run_does(name, 1,
             test_format("echo started >> '%s'; until [ -e '%s' ]; do sleep 0.05; done; . '%s'",
                         scratch_write("lingering", ""), scratch_path("go"),
                         scratch_path(test_format("bin/%s.2", name))));
}

START_TEST(practice_shows_on_the_board_and_never_in_a_grade)
{
    scripted_open(", \"submit\": {\"per_hour\": 9}");
    worker_start("1", LOG);
    ck_assert_double_eq(json_number_at(measured("c", "b"), "points"), 92);
    ck_assert_str_eq(server_standings(&server), "1 c 80");
    struct answer cuda = student_call(&server, "c", "jobs",
                                      "{\"format\": \"gemmgrade-submission/1\", \"files\": "
                                      "[{\"name\": \"k.cu\", \"text\": \"b\"}]}");
    assert_status(cuda, 403);
    assert_contains(cuda.body, "is CUDA, which this assignment does not take");
    ck_assert_str_eq(json_text_at(entry_of("c"), "verdict"), "missing");

    /* Staff grade a download meanwhile. Its scores are theirs to publish. */
    succeeded(grader("grade", scratch_path("class"), "--out", RUN));
    assert_contains(grades(), ",80,");
    measured("a", "b");
    ck_assert_double_eq(json_number_at(entry_of("a"), "score"), 80);
    ck_assert(!cJSON_IsNumber(json_at(private_page("a"), "score")));
    succeeded(grader("upload", RUN, "--server", server.url));
    measured("a", "a");
    ck_assert_double_eq(json_number_at(private_page("a"), "score"), 80);
    succeeded(grader("regrade", RUN, "--only", "a"));
}
END_TEST

START_TEST(going_back_to_a_file_moves_the_board_with_no_measurement)
{
    scripted_open(HANDS_IN);
    worker_start("1", LOG);
    measured("a", "a");
    measured("a", "b");
    ck_assert_str_eq(server_standings(&server), "1 a 80");
    ck_assert_str_eq(json_text_at(student_submit(&server, "a", "a"), "state"), "done");
    while (strcmp(server_standings(&server), "1 a 50") != 0)
        g_usleep(50000);
    ck_assert_double_eq(json_number_at(entry_of("a"), "score"), 80);
    const char *job = json_text_at(measured("b", "a"), "job");
    ck_assert_int_eq(runs_of("a"), 1);
    assert_contains(grader("show", RUN, "b").out,
                    test_format("from the queue's job %s (id b)", job));
}
END_TEST

START_TEST(a_slow_kernel_holds_up_nobody_and_keeps_its_lease)
{
    scripted_open(HANDS_IN);
    run_lingers("slow", 10);
    worker_start("2", LOG);
    const cJSON *slow = student_submit(&server, "c", "slow");
    log_await(scratch_path("lingering"), "started");
    measured("a", "a");
    /* A job whose lease of one second has run out shows as waiting, until its worker is heard. */
    g_usleep(G_USEC_PER_SEC);
    student_await(&server, "c", slow, "running");
    scratch_write("go", "");
    student_await(&server, "c", slow, "done");
    ck_assert_int_eq(runs_of("slow"), 1);
}
END_TEST

START_TEST(a_job_survives_its_worker_and_the_server)
{
    static const int signals[] = {SIGKILL, SIGTERM};
    scripted_open(HANDS_IN);
    run_lingers("slow", 10);
    GPid first = worker_start("1", LOG);
    const cJSON *job = student_submit(&server, "a", "slow");
    log_await(scratch_path("lingering"), "started");
    background_stop(first, signals[_i]);
    if (signals[_i] == SIGTERM)
        ck_assert_str_eq(json_text_at(student_job(&server, "a", job), "state"), "waiting");
    background_stop(server.pid, SIGKILL);
    worker_start("1", LOG);
    log_await(LOG, "warning: http://");
    server_revive(&server, "1");
    student_await(&server, "a", job, "done");
    ck_assert_str_eq(json_text_at(private_page("a"), "history.0.submitted"),
                     json_text_at(job, "submitted"));
    ck_assert_int_eq(cJSON_GetArraySize(json_at(private_page("a"), "history")), 1);
}
END_TEST

START_TEST(the_machines_fault_is_set_aside_and_is_no_verdict)
{
    scripted_open(HANDS_IN);
    run_does("cursed", 1, "echo no driver; exit 99");
    GPid worker = worker_start("1", LOG);
    student_await(&server, "a", student_submit(&server, "a", "cursed"), "set-aside");
    assert_contains(grader("queue", "show", "sgemm", "--server", server.url).out, "no driver");
    ck_assert_str_eq(json_text_at(entry_of("a"), "verdict"), "system-error");
    measured("b", "b");

    /* A machine that fails on the reference kernel too takes no more jobs. */
    run_does("reference", 2, "exit 99");
    run_does("next", 1, "exit 99");
    const cJSON *job = student_submit(&server, "c", "next");
    ck_assert_int_eq(background_stop(worker, 0), 3);
    ck_assert_int_eq(background_stop(worker_start("1", LOG), 0), 3);
    ck_assert_str_eq(json_text_at(student_job(&server, "c", job), "state"), "waiting");
}
END_TEST

START_TEST(a_drift_has_the_job_measured_and_answered_again)
{
    scripted_open(HANDS_IN);
    run_gives("reference", 2, 50);
    run_gives("reference", 4, 100);
    run_gives("a", 2, 60);
    run_does("cursed", 1, "exit 99");
    worker_start("1", LOG);
    const cJSON *job = measured("a", "a");
    ck_assert_double_eq_tol(json_number_at(job, "gflops"), 50, 0.01);
    student_submit(&server, "b", "cursed"); /* which has the reference kernel timed at once */
    while (json_number_at(student_job(&server, "a", job), "gflops") < 59)
        g_usleep(50000);
    ck_assert_str_eq(server_standings(&server), "1 a 60");
}
END_TEST

START_TEST(edits_in_the_run_folder_reach_the_server)
{
    scripted_open(HANDS_IN
                  ", \"late\": {\"due\": \"2001-01-01 12:00\", \"cutoff\": \"2001-01-02 12:00\","
                  " \"time_zone\": \"UTC\"}");
    GPid worker = worker_start("1", LOG);
    assert_status(student_call(&server, "a", "jobs", submission_body("a")), 403);
    log_await(LOG, "Taking jobs");
    scratch_write("run/overrides.csv", "id,extension\na,2099-01-01 12:00\n");
    while (student_call(&server, "a", "jobs", submission_body("a")).status != 200)
        g_usleep(50000);
    ck_assert(cJSON_IsFalse(json_at(measured("a", "a"), "late")));
    scratch_write("run/assignment.json", scripted_assignment(HANDS_IN));
    while (student_call(&server, "b", "jobs", submission_body("b")).status != 200)
        g_usleep(50000);
    measured("b", "b");
    succeeded(test_run(GRADER, "token", "revoke", "gpu", "--db", server.database));
    ck_assert_int_eq(background_stop(worker, 0), 3);
    assert_contains(test_read(LOG), "revoked");
}
END_TEST

START_TEST(systemd_accepts_both_units)
{
    if (!test_keep(g_find_program_in_path("systemd-analyze")))
        test_skip("there is no systemd-analyze");
    struct finished verified =
        succeeded(test_run("systemd-analyze", "verify", "grader/server/assets/gemmgrade.service",
                           "grader/dispatch/assets/gemmgrade-work.service"));
    assert_lacks(verified.err, "gemmgrade"); /* an unknown key is only warned of */
}
END_TEST

void tests_add(TCase *tests)
{
    tcase_add_test(tests, a_term_goes_round_and_hidden_cases_wait_for_the_deadline);
    tcase_add_test(tests, practice_shows_on_the_board_and_never_in_a_grade);
    tcase_add_test(tests, going_back_to_a_file_moves_the_board_with_no_measurement);
    tcase_add_test(tests, a_slow_kernel_holds_up_nobody_and_keeps_its_lease);
    tcase_add_loop_test(tests, a_job_survives_its_worker_and_the_server, 0, 2);
    tcase_add_test(tests, the_machines_fault_is_set_aside_and_is_no_verdict);
    tcase_add_test(tests, a_drift_has_the_job_measured_and_answered_again);
    tcase_add_test(tests, edits_in_the_run_folder_reach_the_server);
    tcase_add_test(tests, systemd_accepts_both_units);
}
