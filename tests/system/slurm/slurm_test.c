/* `grade --slurm` and `work` on the cluster that with-cluster starts. It has no default partition.
 */
#include "tests/support/class.h"
#include "tests/support/queue.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#define RUN scratch_path("a run")
#define GRADE_WORDS                                                         \
    (GRADER), "grade", scratch_path("class"), "--out", RUN, "--assignment", \
        scratch_path("a.json"), "--device", "cpu", "--unconfined", "--slurm", "--tasks", "2"
#define SITE_OPTIONS "--sbatch", "--partition=grading --time=10"
#define CLASS_SIZE 6
#define PASSING 2 /* the rest do not build, which is quick */

static void class_make(void)
{
    ck_assert_msg(getenv("SLURM_CONF"), "run this by: make check-slurm");
    scratch_write("reference/kernel.cl", test_read("submissions/sample/s101/kernel.cl"));
    /* Nothing is timed: on a busy machine the one node would drift, and give its times up. */
    g_autoptr(GString) assignment = g_string_new(class_assignment(""));
    g_string_replace(assignment, "\"group\": \"timed\"", "\"group\": \"odd\"", 1);
    scratch_write("a.json", assignment->str);
    for (int i = 0; i < CLASS_SIZE; i++) {
        const char *sample =
            test_format("submissions/sample/%s/kernel.cl", i < PASSING ? "s101" : "s106");
        scratch_write(test_format("class/s%d/kernel.cl", i),
                      test_format("%s/* %d */\n", test_read(sample), i));
    }
}

static void class_check(void)
{
    const cJSON *ranking = test_json(test_run((GRADER), "rank", RUN, "--json").out);
    for (int i = 0; i < CLASS_SIZE; i++)
        ck_assert_str_eq(json_text_at(ranking, test_format("entries.%d.verdict", i)),
                         i < PASSING ? "passed" : "build-error");
}

static const char *task_log(int job, int task)
{
    const char *path = scratch_path(test_format("a run/slurm/%04d/task-%d.log", job, task));
    return path_is_file(path) ? test_read(path) : "";
}

static GPid grade_start(void)
{
    const char *words[] = {GRADE_WORDS, SITE_OPTIONS, NULL};
    int output = open(scratch_write("grade.log", ""), O_WRONLY);
    GPid pid;
    ck_assert(g_spawn_async_with_fds(NULL, (char **)words, NULL, G_SPAWN_DO_NOT_REAP_CHILD, NULL,
                                     NULL, &pid, -1, output, output, NULL));
    close(output);
    return pid;
}

static int grade_wait(GPid pid)
{
    int status;
    ck_assert_int_eq(waitpid(pid, &status, 0), pid);
    return WEXITSTATUS(status);
}

/* Slurm's name for a task of the first job, once its log has this text. */
static const char *task_await(int task, const char *text)
{
    while (!strstr(task_log(1, task), text))
        g_usleep(50000);
    return test_format("%ld_%d", strtol(test_run("squeue", "-h", "-o", "%F").out, NULL, 10), task);
}

START_TEST(a_lost_task_leaves_holes_that_the_same_command_fills)
{
    GPid pid = grade_start();
    ck_assert_int_eq(test_run("scancel", task_await(1, "Kernels to measure")).status, 0);
    ck_assert_int_eq(grade_wait(pid), 3);
    assert_contains(test_read(scratch_path("grade.log")), "task 1 did not finish");

    struct finished second = test_run(GRADE_WORDS, SITE_OPTIONS);
    assert_exit(second, 0);
    assert_contains(second.err, "Kernels to measure: 3.");
    class_check();
    assert_contains(test_run(GRADE_WORDS, SITE_OPTIONS).err, "Nothing new to measure");
}
END_TEST

START_TEST(a_requeued_task_skips_what_it_finished)
{
    GPid pid = grade_start();
    const char *task = task_await(0, "[1/");
    ck_assert_int_eq(test_run("scontrol", "requeue", task).status, 0);
    /* Slurm holds a requeued task back for two minutes, unless it is told not to. */
    while (
        !g_regex_match_simple("measure: 3.*measure: [012],", task_log(1, 0), G_REGEX_DOTALL, 0)) {
        test_run("scontrol", "update", test_format("JobId=%s", task), "StartTime=now");
        g_usleep(500000);
    }
    ck_assert_int_eq(grade_wait(pid), 0);
    class_check();
}
END_TEST

START_TEST(a_node_of_another_model_measures_nothing)
{
    class_run(class_assignment(""), (struct classmate_result[]){{"earlier", 10}, {0}});
    ck_assert_int_eq(rename(scratch_path("run"), RUN), 0);
    struct finished mixed = test_run(GRADE_WORDS, SITE_OPTIONS);
    assert_exit(mixed, 3);
    assert_contains(mixed.err, ", not Test CPU, so its share is still to do");
}
END_TEST

START_TEST(a_refused_job_says_why)
{
    struct finished refused = test_run(GRADE_WORDS, "--sbatch=--partition=nowhere");
    assert_exit(refused, 3);
    assert_contains(refused.err, "nowhere");
    assert_contains(refused.err, "no task reported back");
}
END_TEST

START_TEST(a_worker_runs_as_a_job_and_leaves_when_it_is_cancelled)
{
    struct server server = server_start(NULL);
    queue_open_run(&server,
                   class_assignment(", \"reference\": {\"cpu\": \"reference\"},"
                                    " \"submit\": {\"per_hour\": 5}"),
                   "s0");
    g_setenv("GEMMGRADE_TOKEN", worker_token(&server, "node"), true);
    const char *log = scratch_write("worker.log", "");
    struct finished sent =
        test_run("sbatch", "--parsable", "--partition=grading", "--cpus-per-task=2", "--output",
                 log, "--wrap",
                 test_format("exec %s work '%s' --server %s --device cpu --unconfined", GRADER,
                             scratch_path("run"), server.url));
    assert_exit(sent, 0);
    g_setenv("GEMMGRADE_LINK", student_link(&server, "s0"), true);
    struct finished submitted = test_run(HARNESS, "submit", scratch_path("class/s0"));
    assert_exit(submitted, 0);
    assert_contains(submitted.out, "Rank: 1 of 1");
    ck_assert_int_eq(test_run("scancel", g_strchomp(test_keep(g_strdup(sent.out)))).status, 0);
    log_await(log, "Stopped.");
    const cJSON *queue =
        test_json(test_run(GRADER, "queue", "show", "sgemm", "--json", "--server", server.url,
                           "--token-file", scratch_write("ta.token", server.token))
                      .out);
    ck_assert_int_eq(cJSON_GetArraySize(json_at(queue, "workers")), 0);
}
END_TEST

void tests_add(TCase *tests)
{
    tcase_add_checked_fixture(tests, class_make, NULL);
    tcase_add_test(tests, a_lost_task_leaves_holes_that_the_same_command_fills);
    tcase_add_test(tests, a_requeued_task_skips_what_it_finished);
    tcase_add_test(tests, a_node_of_another_model_measures_nothing);
    tcase_add_test(tests, a_refused_job_says_why);
    tcase_add_test(tests, a_worker_runs_as_a_job_and_leaves_when_it_is_cancelled);
}
