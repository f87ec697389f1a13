#include "harness/base/file.h"
#include "tests/support/queue.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define QUICK_BUILD "CFLAGS=-O0", "-j2"
#define COURSE_ASSIGNMENT scratch_path("our course/assignment.json")
#define HANDOUT_FOLDER scratch_path("our course/hw3")

static const char assignment[] =
    "{\"name\": \"hw3\", \"cases\": ["
    "{\"name\": \"plain\", \"group\": \"correctness\", \"shape\": \"32x32x32\", \"points\": 6},"
    "{\"name\": \"secret-name\", \"group\": \"odd\", \"shape\": \"37x41x43\", \"points\": 3,"
    " \"hidden\": true}], \"parts\": [{\"name\": \"report\", \"points\": 4}],"
    "\"late\": {\"due\": \"2030-03-01 23:59\", \"penalty_per_day\": 0.25},"
    "\"submit\": {\"per_hour\": 10}}";

static void course_make(void)
{
    /* The Make that runs the tests must not steer the students' Make. */
    ck_assert_int_eq(unsetenv("MAKEFLAGS") | unsetenv("BUILD"), 0);
    struct finished run = test_run(GRADER, "init", scratch_path("our course"));
    assert_exit(run, 0);
    scratch_write("our course/assignment.json", assignment);
}

static void assert_a_student_can_test_and_submit(void)
{
    const char *archive = scratch_path("hw3.tar.gz");
    struct server server = server_start(NULL);
    struct finished run = test_run(GRADER, "handout", "--assignment", COURSE_ASSIGNMENT, "--out",
                                   archive, "--server", server.url);
    assert_exit(run, 0);
    assert_contains(run.out, "Hidden cases left out: 1");
    run = test_run("tar", "-xzf", archive, "-C", scratch_path("our course"));
    assert_exit(run, 0);
    const char *folder = HANDOUT_FOLDER;
    run = test_run("make", "-C", folder, QUICK_BUILD, "test", "JSON=result.json");
    assert_exit(run, 0);
    const char *const places[] = {run.out, test_read(test_format("%s/README.md", folder))};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        assert_contains(places[i],
                        "13 points: 6 for correctness, 3 for hidden cases, 4 for \"report\"");
        assert_contains(places[i], "due 2030-03-01 23:59");
        assert_contains(places[i], "costs 25% of your kernel's points");
    }
    const cJSON *result = test_json(test_read(test_format("%s/result.json", folder)));
    ck_assert_str_eq(json_text_at(result, "verdict"), "passed");
    ck_assert_int_eq(cJSON_GetArraySize(json_at(result, "cases")), 1);
    run = test_run("grep", "-rlE", "37x41x43|secret-name", folder);
    assert_exit(run, 1);
    assert_contains(test_read(test_format("%s/docs/student.md", folder)), "make test");

    /* The handout knows the server and the board, so the link's secret is enough. */
    queue_open_run(&server, assignment, "s1");
    work_command_start(&server, GRADER, "1", scratch_path("worker.log"));
    run = test_run(GRADER, "link", "list", "hw3", "--server", server.url);
    g_setenv("GEMMGRADE_LINK", strchr(run.out, '#') + 1, true);
    run = test_run("make", "-C", folder, QUICK_BUILD, "submit");
    assert_exit(run, 0);
    assert_contains(run.out, "Points: 6 of 6");
}

/* The autograder's harness is the handout's, file for file, and so need not be compiled again. The
 * two differ in their assignment. */
static void objects_borrow(void)
{
    const char *script =
        "diff -r \"$0/harness\" \"$1/harness\" && mkdir \"$1/build\" &&"
        "cp -R \"$0/build/obj\" \"$1/build\" && rm \"$1\"/build/obj/default_assignment.* &&"
        "find \"$1/build\" -exec touch -r \"$1/build\" {} +";
    struct finished run = test_run("sh", "-c", script, HANDOUT_FOLDER, scratch_path("source"));
    assert_exit(run, 0);
}

/* Lays out /autograder as Gradescope does, and builds as setup.sh does after its packages. */
static void autograder_set_up(void)
{
    const char *archive = scratch_path("autograder.zip");
    struct finished run = test_run(GRADER, "handout", "--gradescope", "--assignment",
                                   COURSE_ASSIGNMENT, "--out", archive);
    assert_exit(run, 0);
    assert_contains(run.out, "points in Gradescope to 9;");
    run = test_run("unzip", "-q", archive, "-d", scratch_path("source"));
    assert_exit(run, 0);
    objects_borrow();
    run = test_run("make", "-C", scratch_path("source"), QUICK_BUILD);
    assert_exit(run, 0);
    ck_assert_int_eq(rename(scratch_path("source/run_autograder"), scratch_path("run_autograder")),
                     0);
    /* As root, the autograder runs the harness as another user. */
    ck_assert_int_eq(chmod(scratch_path("."), 0755) | chmod(scratch_path(".."), 0711), 0);
}

/* Returns results.json. */
static const char *autograde(const char *name, const char *kernel, int status)
{
    struct error error;
    assert_ok(folder_remove(scratch_path("submission"), &error) &&
                  folder_remove(scratch_path("results"), &error),
              error);
    scratch_write(test_format("submission/%s", name), kernel);
    struct finished run = test_run(scratch_path("run_autograder"));
    assert_exit(run, status);
    return test_read(scratch_path("results/results.json"));
}

static const char drops_k_tail[] =
    "#define SGEMM_LOCAL 8, 8\n#define SGEMM_GLOBAL M, N\n"
    "kernel void sgemm(global float *A, global float *B, global float *C, int M, int N, int K) {\n"
    "    int i = get_global_id(0), j = get_global_id(1);\n"
    "    if (i >= M || j >= N) return;\n"
    "    if (i + j == 0 && K != 32) printf(\"the sizes are %dx%dx%d\\n\", M, N, K);\n"
    "    float sum = 0;\n"
    "    for (int k = 0; k < K / 8 * 8; k++) sum += A[i * K + k] * B[k * N + j];\n"
    "    C[i * N + j] = sum;\n"
    "}\n";

static void assert_hidden_case_shows_only_its_verdict(void)
{
    const char *text = autograde("my work/Kernel.CL", drops_k_tail, 0);
    const cJSON *results = test_json(text);
    ck_assert_double_eq(json_number_at(results, "score"), 6);
    ck_assert_str_eq(json_text_at(results, "output_format"), "text");
    ck_assert_str_eq(json_text_at(results, "tests.0.status"), "passed");
    ck_assert_str_eq(json_text_at(results, "tests.1.output"), "wrong-answer");
    ck_assert_double_eq(json_number_at(results, "tests.1.max_score"), 3);
    assert_lacks(text, "secret-name");
    assert_lacks(text, "37x41");
    assert_lacks(text, "37×41");
}

static void assert_no_kernel_scores_zero_and_says_why(void)
{
    const cJSON *results = test_json(autograde("notes.pdf", "", 0));
    ck_assert_double_eq(json_number_at(results, "score"), 0);
    assert_contains(json_text_at(results, "output"), "kernel.cl");
}

static void assert_a_machine_with_no_device_gives_no_grade(void)
{
    ck_assert_int_eq(setenv("OCL_ICD_VENDORS", scratch_path("our course"), 1), 0);
    ck_assert_int_eq(unsetenv("OCL_ICD_FILENAMES"), 0);
    const char *text = autograde("kernel.cl", drops_k_tail, 3);
    ck_assert_double_eq(json_number_at(test_json(text), "score"), 0);
    assert_contains(json_text_at(test_json(text), "tests.0.name"), "NOT GRADED");
    assert_contains(text, "not your kernel's fault");
}

/* One test, since its parts share a build. */
START_TEST(the_handout_and_the_autograder_build_and_work)
{
    course_make();
    assert_a_student_can_test_and_submit();
    autograder_set_up();
    assert_hidden_case_shows_only_its_verdict();
    assert_no_kernel_scores_zero_and_says_why();
    assert_a_machine_with_no_device_gives_no_grade();
}
END_TEST

START_TEST(an_archive_of_the_wrong_kind_is_refused)
{
    struct finished run = test_run(GRADER, "handout", "--out", scratch_path("a.rar"));
    assert_exit(run, 2);
    run = test_run(GRADER, "handout", "--gradescope", "--out", scratch_path("a.tar.gz"));
    assert_exit(run, 2);
    ck_assert(!path_is_file(scratch_path("a.tar.gz")));
}
END_TEST

void tests_add(TCase *tests)
{
    tcase_add_test(tests, the_handout_and_the_autograder_build_and_work);
    tcase_add_test(tests, an_archive_of_the_wrong_kind_is_refused);
}
