/* A class submits in bursts while the server and the workers are killed, and then while wrk reads
 * the board. Fails if anything acknowledged is lost or counted twice, or anybody is passed over. */
#include "grader/api/timestamp.h"
#include "grader/base/json_tree.h"
#include "harness/base/process.h"
#include "tests/studies/rush/fairness.h"
#include "tests/support/queue.h"
#include "tests/support/scripted.h"

#include <curl/curl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

enum {
    STUDENTS = 500,
    EACH = 10,
    SUBMISSIONS = STUDENTS * EACH,
    BURSTS = 25,
    SENDERS = 8, /* threads */
    WORKERS = 3,
    KILLS = 200,
    VOLLEY = 10, /* kills of the server, then as many of workers, so that leases can run out */
    KILLING_SECONDS = 40,
    READING_SECONDS = 10,
    PATIENCE_SECONDS = 100,
    SPEEDS = 100,
    SEED = 1,
};
#define LEASE "1"

struct sending {
    int student;
    int speed;
    char job[24], submitted[24]; /* as acknowledged */
    int tries;
};

static struct server server;
static struct sending sendings[SUBMISSIONS]; /* in the order in which they are due */
static const char *headers[STUDENTS];
static const char *jobs_url;
static double start;

static void sleep_until(double moment)
{
    g_usleep((gulong)(MAX(moment - clock_seconds(), 0) * G_USEC_PER_SEC));
}

static size_t answer_append(char *bytes, size_t size, size_t count, void *text)
{
    g_string_append_len(text, bytes, (gssize)(size * count));
    return size * count;
}

/* As `make submit` does, it sends the same file again until it has an answer. */
static void sending_persist(CURL *curl, struct sending *sending)
{
    g_autofree char *body = g_strdup_printf(
        "{\"format\": \"gemmgrade-submission/1\", \"files\": [{\"text\": \"%d %td\\n\"}]}",
        sending->speed, sending - sendings);
    struct curl_slist *lines = curl_slist_append(NULL, headers[sending->student]);
    g_autoptr(GString) text = g_string_new("");
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, lines);
    curl_easy_setopt(curl, CURLOPT_POSTFIELDS, body);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, text);
    for (sending->tries = 1; curl_easy_perform(curl) != CURLE_OK; sending->tries++) {
        g_assert_true(clock_seconds() < start + PATIENCE_SECONDS);
        g_string_truncate(text, 0);
        g_usleep(20000);
    }
    curl_slist_free_all(lines);
    g_autoptr(cJSON) job = cJSON_Parse(text->str);
    text_copy(sending->job, sizeof sending->job, json_member_text(job, "job"));
    text_copy(sending->submitted, sizeof sending->submitted, json_member_text(job, "submitted"));
}

/* Each student belongs to one sender, so their submissions arrive in order. */
static void *sender_run(void *number)
{
    CURL *curl = curl_easy_init();
    curl_easy_setopt(curl, CURLOPT_URL, jobs_url);
    curl_easy_setopt(curl, CURLOPT_PROXY, "");
    curl_easy_setopt(curl, CURLOPT_TIMEOUT, 30L);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, answer_append);
    for (int i = 0; i < SUBMISSIONS; i++) {
        int burst = i * BURSTS / SUBMISSIONS;
        if (sendings[i].student % SENDERS != GPOINTER_TO_INT(number))
            continue;
        sleep_until(start + (double)(KILLING_SECONDS + READING_SECONDS) * burst / BURSTS);
        sending_persist(curl, &sendings[i]);
    }
    curl_easy_cleanup(curl);
    return NULL;
}

static void course_make(void)
{
    machine_make();
    succeeded(test_run("cp", "tests/studies/rush/stand-in", scratch_path("bin/gemm-harness")));
    for (int speed = 1; speed <= SPEEDS; speed++) {
        struct result result;
        struct error error;
        class_result(&(struct classmate_result){"", speed}, &result);
        g_autoptr(cJSON) json = result_to_json(&result);
        assert_ok(json_save(json, scratch_path(test_format("bin/%d.json", speed)), &error), error);
    }
    g_autoptr(GString) roster = g_string_new("");
    for (int i = 0; i < STUDENTS; i++)
        g_string_append_printf(roster, "s%d\n", i);
    server = server_start_lasting(LEASE);
    queue_open_run(
        &server,
        class_assignment(test_format(", \"release_hidden\": true, \"board\": {\"names\": \"id\"},"
                                     " \"submit\": {\"per_hour\": %d, \"hands_in\": true}",
                                     EACH)),
        roster->str);
    g_auto(GStrv) rows = g_strsplit(
        succeeded(grader("link", "list", "sgemm", "--server", server.url)).out, "\n", -1);
    for (int i = 1; i <= STUDENTS; i++)
        headers[strtol(rows[i] + 1, NULL, 10)] =
            test_format("Authorization: Bearer %s", strchr(rows[i], '#') + 1);
    jobs_url = test_format("%s" BOARD_API "/jobs", server.url);
    fairness_log_start(server.database);
    g_random_set_seed(SEED);
    for (int i = 0; i < SUBMISSIONS; i++) {
        int other = g_random_int_range(0, i + 1);
        sendings[i] = sendings[other];
        sendings[other] = (struct sending){i % STUDENTS, g_random_int_range(1, SPEEDS + 1)};
    }
}

static GPid worker_launch(int number)
{
    return work_command_start(&server, scratch_path("bin/gemm-grader"), "8",
                              scratch_path(test_format("worker-%d.log", number)));
}

static void kills_deal(GPid workers[WORKERS])
{
    for (int kill = 0; kill < KILLS; kill++) {
        sleep_until(start + (kill + g_random_double()) * KILLING_SECONDS / KILLS);
        int victim = g_random_int_range(0, WORKERS);
        bool of_server = kill / VOLLEY % 2 == 0;
        /* Any other status would show that it had died by itself. */
        ck_assert_int_eq(background_stop(of_server ? server.pid : workers[victim], SIGKILL),
                         128 + SIGKILL);
        if (of_server)
            server_revive(&server, LEASE);
        else
            workers[victim] = worker_launch(victim);
    }
    printf("%d kills in %.0f s: half of the server, half of workers.\n", KILLS,
           clock_seconds() - start);
}

static void board_read(void)
{
    struct finished wrk = succeeded(test_run("wrk", "--threads", "1", "--connections", "32",
                                             "--duration", test_format("%ds", READING_SECONDS),
                                             test_format("%s" BOARD_API, server.url)));
    assert_lacks(wrk.out, "Socket errors");
    assert_lacks(wrk.out, "Non-2xx");
    assert_contains(wrk.out, "Requests/sec:");
    printf("While the bursts and the workers went on, the board answered %.0f requests a second.\n",
           strtod(strstr(wrk.out, "Requests/sec:") + strlen("Requests/sec:"), NULL));
}

/* Returns the staff's view once no job is waiting or running. Those come first in it. */
static const cJSON *queue_drain(void)
{
    for (;; g_usleep(G_USEC_PER_SEC / 2)) {
        const cJSON *queue = test_json(
            succeeded(grader("queue", "show", "sgemm", "--json", "--server", server.url)).out);
        const cJSON *first = json_at(queue, "jobs")->child;
        if (!first || strcmp(json_text_at(first, "state"), "set-aside") == 0)
            return queue;
        ck_assert_msg(clock_seconds() < start + PATIENCE_SECONDS, "%d jobs are left",
                      cJSON_GetArraySize(json_at(queue, "jobs")));
    }
}

static void set_aside_retry(const cJSON *queue)
{
    const cJSON *row;
    printf("Drained after %.0f s. Jobs:", clock_seconds() - start);
    cJSON_ArrayForEach (row, json_at(queue, "counts"))
        printf(" %.0f %s", json_number_at(row, "count"), json_text_at(row, "state"));
    puts(".");
    cJSON_ArrayForEach (row, json_at(queue, "jobs")) {
        succeeded(
            grader("queue", "retry", "sgemm", json_text_at(row, "job"), "--server", server.url));
        queue_drain();
    }
}

static void attempts_check(const struct gradebook *book)
{
    const GPtrArray *attempts = gradebook_manifest(book)->attempts;
    g_autoptr(GHashTable) by_job = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < attempts->len; i++)
        g_hash_table_insert(by_job, ((struct attempt *)attempts->pdata[i])->job,
                            attempts->pdata[i]);
    int resent = 0;
    for (const struct sending *sending = sendings; sending < sendings + SUBMISSIONS; sending++) {
        const struct attempt *attempt = g_hash_table_lookup(by_job, sending->job);
        ck_assert_msg(attempt, "job \"%s\" is lost, or was acknowledged twice", sending->job);
        ck_assert_str_eq(attempt->id, test_format("s%d", sending->student));
        struct timestamp time = timestamp_of(attempt->time);
        ck_assert_str_eq(time.text, sending->submitted);
        g_hash_table_remove(by_job, sending->job);
        resent += sending->tries > 1;
    }
    ck_assert_uint_eq(attempts->len, SUBMISSIONS);
    printf(
        "All %d acknowledged submissions are attempts, once each, with their receipts' times; %d "
        "had to be sent again.\n",
        SUBMISSIONS, resent);
}

static void standings_check(const struct gradebook *book)
{
    int last_speed[STUDENTS];
    for (int i = 0; i < SUBMISSIONS; i++)
        last_speed[sendings[i].student] = sendings[i].speed;
    const cJSON *entry, *entries = json_at(server_board(&server), "entries");
    ck_assert_int_eq(cJSON_GetArraySize(entries), STUDENTS);
    cJSON_ArrayForEach (entry, entries) {
        const char *id = json_text_at(entry, "name");
        const struct grade *grade = gradebook_find(book, id);
        ck_assert_double_eq_tol(grade->speed.gflops, last_speed[strtol(id + 1, NULL, 10)], 0.01);
        ck_assert_double_eq_tol(json_number_at(entry, "gflops"), grade->speed.gflops, 0.01);
        ck_assert_int_eq(json_number_at(entry, "rank"), grade->rank);
    }
    printf("The board and the grades have the last kernel of all %d students.\n", STUDENTS);
}

START_TEST(a_deadline_night)
{
    ck_assert_int_eq(setvbuf(stdout, NULL, _IOLBF, 0), 0);
    course_make();
    GPid workers[WORKERS];
    GThread *senders[SENDERS];
    for (int i = 0; i < WORKERS; i++)
        workers[i] = worker_launch(i);
    start = clock_seconds();
    for (int i = 0; i < SENDERS; i++)
        senders[i] = g_thread_new("sender", sender_run, GINT_TO_POINTER(i));
    kills_deal(workers);
    board_read();
    for (int i = 0; i < SENDERS; i++)
        g_thread_join(senders[i]);
    printf("The last submission was acknowledged after %.0f s.\n", clock_seconds() - start);

    const cJSON *queue = queue_drain();
    struct fairness fairness = fairness_check(server.database, STUDENTS);
    printf(
        "Of %d leases, %d went to a student served before, and %d of those passed anybody over.\n",
        fairness.leases, fairness.second_turns, fairness.unfair);
    ck_assert(fairness.second_turns > 0 && fairness.unfair == 0);
    set_aside_retry(queue);
    for (int i = 0; i < WORKERS; i++)
        ck_assert_int_eq(background_stop(workers[i], SIGTERM), 0);
    struct error error;
    struct gradebook *book = gradebook_load(scratch_path("run"), &error);
    assert_ok(book, error);
    attempts_check(book);
    standings_check(book);
    gradebook_free(book);
    background_stop(server.pid, SIGTERM);
}
END_TEST

void tests_add(TCase *tests)
{
    tcase_add_test(tests, a_deadline_night);
}
