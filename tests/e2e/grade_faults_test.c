/* `grade` and `regrade` on a machine that misbehaves. See scripted-harness. */
#include "tests/support/scripted.h"

#include <math.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>

#define RUN scratch_path("run")
#define GRADE_WORDS \
    "grade", scratch_path("class"), "--out", RUN, "--assignment", scratch_path("a.json")

static const cJSON *entry_of(const char *id)
{
    const cJSON *entry;
    const cJSON *entries = json_at(test_json(grader("rank", RUN, "--json").out), "entries");
    cJSON_ArrayForEach (entry, entries)
        if (strcmp(json_text_at(entry, "id"), id) == 0)
            return entry;
    ck_abort_msg("no entry for %s", id);
    return NULL;
}

#define assert_score(id, score) ck_assert_double_eq(json_number_at(entry_of(id), "score"), score)
#define flag_count(id) cJSON_GetArraySize(json_at(entry_of(id), "review"))

START_TEST(a_machine_that_cannot_inspect_or_confine_is_refused)
{
    doctor_says(CPU, "false", "false");
    struct finished refused = grader(GRADE_WORDS);
    assert_exit(refused, 3);
    assert_contains(refused.err, "--no-inspect");
    refused = grader(GRADE_WORDS, "--no-inspect");
    assert_exit(refused, 3);
    assert_contains(refused.err, "no Landlock");
    ck_assert(!path_is_folder(RUN));
    succeeded(grader(GRADE_WORDS, "--no-inspect", "--unconfined"));
    succeeded(grader(GRADE_WORDS, "--no-inspect", "--unconfined"));
    ck_assert_int_eq(runs_of("a"), 1);

    doctor_says(CPU, "true", "true");
    succeeded(grader(GRADE_WORDS));
    ck_assert_int_eq(runs_of("a"), 2);
    assert_contains(test_read(scratch_path("bin/calls")), "--require-confinement");
}
END_TEST

START_TEST(an_inspection_too_shallow_for_races_between_tiles_is_pointed_out)
{
    const char *shape = _i ? "8x8x128" : "8x8x127";
    scratch_write("a.json",
                  test_format("{\"cases\": [{\"group\": \"odd\", \"shape\": \"%s\", \"points\": 1, "
                              "\"inspect\": true}]}",
                              shape));
    ck_assert_int_eq(!strstr(grader(GRADE_WORDS).err, "race between tiles may pass"), _i);
}
END_TEST

START_TEST(a_system_error_is_retried_and_never_a_zero)
{
    run_does("flaky", 1, "kill -9 $$");
    run_gives("flaky", 2, 25);
    run_does("lost", 1, "echo '{' > \"$json\"; echo out of order; exit 3");
    struct finished first = grader(GRADE_WORDS);
    assert_exit(first, 3);
    assert_contains(first.err, "out of order");
    assert_score("a", 80);
    assert_score("flaky", 70);
    ck_assert(cJSON_IsNull(json_at(entry_of("lost"), "score")));

    run_gives("lost", 4, 100);
    succeeded(grader("grade", "--out", RUN));
    assert_score("lost", 100);
    ck_assert_int_eq(runs_of("a"), 1);

    run_does("a", 2, "exit 3");
    struct finished again = grader("regrade", RUN, "--only", "a", "--apply");
    assert_exit(again, 3);
    assert_score("a", 80);
}
END_TEST

START_TEST(a_passing_drift_is_measured_again)
{
    run_gives("reference", 2, 50);
    run_gives("reference", 4, 100);
    run_gives("a", 2, 75);
    assert_contains(succeeded(grader(GRADE_WORDS)).err, "drifted from 100 to 50");
    assert_score("a", 90);
    ck_assert_int_eq(flag_count("a"), 0);
}
END_TEST

START_TEST(a_lasting_drift_is_marked)
{
    run_gives("reference", 2, 50);
    succeeded(grader(GRADE_WORDS));
    ck_assert_int_eq(runs_of("a"), 2);
    assert_score("a", 80);
    ck_assert_str_eq(json_text_at(entry_of("a"), "review.0"), "disturbed");

    run_gives("reference", 6, 100);
    succeeded(grader("regrade", RUN, "--disturbed", "--apply"));
    ck_assert_int_eq(flag_count("a"), 0);
}
END_TEST

START_TEST(a_disturbed_baseline_gives_way)
{
    run_gives("reference", 2, 200);
    succeeded(grader(GRADE_WORDS));
    assert_score("a", 70);
    ck_assert_int_eq(flag_count("a"), 0);
}
END_TEST

START_TEST(a_wide_spread_is_measured_again_but_a_fault_stays)
{
    struct result result;
    class_result(&(struct classmate_result){"", 25}, &result);
    result.cases[3].disturbed = true;
    run_gives_result("once", 1, &result);
    run_gives("once", 2, 50);
    const char *retimed = scratch_path("retimed.json");
    run_does("once", 2,
             test_format("cp \"${json%%/*}/assignment.json\" '%s'; %s", retimed,
                         test_read(scratch_path("bin/once.2"))));
    run_gives_result("always", 1, &result);
    result.cases[1].verdict = VERDICT_WRONG_ANSWER;
    result_conclude(&result);
    run_gives_result("faulty", 1, &result);
    run_gives("faulty", 2, 50);
    succeeded(grader(GRADE_WORDS));
    assert_score("once", 80);
    ck_assert_int_eq(cJSON_GetArraySize(json_at(test_json(test_read(retimed)), "cases")), 1);
    ck_assert_int_eq(flag_count("once"), 0);
    ck_assert_int_eq(runs_of("always"), 2);
    ck_assert_int_eq(flag_count("always"), 1);
    ck_assert_str_eq(json_text_at(entry_of("faulty"), "verdict"), "wrong-answer");
}
END_TEST

#define TWO_TIMED_CASES                                                                          \
    "{\"cases\": [{\"name\": \"x\", \"group\": \"timed\", \"shape\": \"8x8x8\", \"points\": 1}," \
    "{\"name\": \"y\", \"group\": \"timed\", \"shape\": \"9x9x9\", \"points\": 1}]}"

enum second_case {
    STEADY,
    UNSTEADY,
    WRONG
};

static void run_gives_two_times(const char *name, int run, double gflops, enum second_case y)
{
    static struct assignment assignment;
    struct error error;
    assert_ok(assignment_from_json(test_json(TWO_TIMED_CASES), &assignment, &error), error);
    struct result result;
    class_result(&(struct classmate_result){name, gflops}, &result);
    result.case_count = 0;
    for (size_t i = 0; i < assignment.case_count; i++) {
        struct case_result *added = result_add_case(&result, &assignment.cases[i]);
        added->verdict = VERDICT_PASSED;
        added->speed = (struct speed){gflops, gflops, gflops};
    }
    result.cases[1].disturbed = y == UNSTEADY;
    /* A run that fails stands for a retiming, which has no other case. */
    if (y == WRONG) {
        result.case_count = 0;
        result_add_case(&result, &assignment.cases[1])->verdict = VERDICT_WRONG_ANSWER;
    }
    result_conclude(&result);
    run_gives_result(name, run, &result);
}

/* The kernel's runs give 4, 16 and 64 GFLOP/s, and the first is unsteady on one case. */
static const struct {
    double reference_then, gflops;
} retimings[] = {
    {100, 8}, /* the steady case keeps its first time */
    {50, 64}, /* unless the machine drifts */
};

START_TEST(only_the_unsteady_case_is_timed_again)
{
    scratch_write("a.json", TWO_TIMED_CASES);
    run_gives_two_times("reference", 1, 100, STEADY);
    run_gives_two_times("reference", 2, retimings[_i].reference_then, STEADY);
    run_gives_two_times("reference", 4, 100, STEADY);
    run_gives_two_times("a", 1, 4, UNSTEADY);
    run_gives_two_times("a", 2, 16, STEADY);
    run_gives_two_times("a", 3, 64, STEADY);
    succeeded(grader(GRADE_WORDS));
    ck_assert_double_eq_tol(json_number_at(entry_of("a"), "gflops"), retimings[_i].gflops, 1e-6);
    ck_assert_int_eq(flag_count("a"), 0);
}
END_TEST

START_TEST(a_drift_casts_doubt_on_the_time_that_a_failed_retiming_keeps)
{
    scratch_write("a.json", TWO_TIMED_CASES);
    run_gives_two_times("reference", 1, 100, STEADY);
    run_gives_two_times("reference", 2, 50, STEADY);
    run_gives_two_times("reference", 4, 100, STEADY);
    run_gives_two_times("a", 1, 4, UNSTEADY);
    run_gives_two_times("a", 2, NAN, WRONG);
    run_gives_two_times("a", 3, 64, STEADY);
    succeeded(grader(GRADE_WORDS));
    ck_assert_str_eq(json_text_at(entry_of("a"), "verdict"), "wrong-answer");
    ck_assert_str_eq(json_text_at(entry_of("a"), "review.0"), "disturbed");
}
END_TEST

START_TEST(a_regrade_counts_only_once_applied)
{
    succeeded(grader(GRADE_WORDS));
    run_gives("a", 2, 25);
    const char *shown = succeeded(grader("regrade", RUN)).out;
    assert_contains(shown, "down");
    assert_contains(shown, "80 → 70");
    assert_score("a", 80);
    succeeded(grader("regrade", RUN, "--discard"));

    run_gives("a", 3, 75);
    assert_contains(succeeded(grader("regrade", RUN, "--only", "a")).out, "80 → 90");
    succeeded(grader("regrade", RUN, "--apply"));
    assert_score("a", 90);
    ck_assert_int_eq(runs_of("a"), 3);

    scratch_write("run/overrides.csv", "id,score\na,50\n");
    run_gives("a", 4, 60);
    assert_contains(succeeded(grader("regrade", RUN, "--only", "a")).out, "same score");
}
END_TEST

START_TEST(a_waiting_result_lapses_once_a_later_one_counts)
{
    succeeded(grader(GRADE_WORDS, "--no-inspect"));
    run_gives("a", 2, 100);
    succeeded(grader("regrade", RUN, "--only", "a", "--no-inspect"));
    run_gives("a", 3, 25);
    run_gives("b", 1, 50);
    succeeded(grader(GRADE_WORDS));
    run_gives("a", 4, 75);
    assert_contains(succeeded(grader("regrade", RUN, "--only", "a")).out, "70 → 90");
    assert_contains(succeeded(grader("regrade", RUN, "--apply")).err, "keep their results: 1");
    assert_score("a", 90);

    struct finished mistyped = grader("grade", RUN, "--out", RUN);
    assert_exit(mistyped, 2);
    assert_contains(mistyped.err, "is a run folder");
}
END_TEST

START_TEST(another_model_is_never_mixed_in)
{
    succeeded(grader(GRADE_WORDS));
    doctor_says(DEVICE("Test GPU", "gpu", 0) "," DEVICE("Test GPU", "gpu", 1), "true", "true");
    struct finished refused = grader(GRADE_WORDS);
    assert_exit(refused, 2);
    assert_contains(refused.err, "--switch-device");

    static const char *const names[] = {"reference", "a", "b"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        struct result result;
        class_result(&(struct classmate_result){"", i == 0 ? 1000 : 250}, &result);
        result.device = (struct device){"Test GPU", DEVICE_GPU};
        run_gives_result(names[i], runs_of(names[i]) + 1, &result);
    }
    succeeded(grader(GRADE_WORDS, "--switch-device"));
    assert_score("a", 70);
    ck_assert(g_regex_match_simple("^b .*--device=1", test_read(scratch_path("bin/calls")),
                                   G_REGEX_MULTILINE, 0));
}
END_TEST

static bool process_is_alive(const char *pid)
{
    g_autofree char *status = NULL;
    return g_file_get_contents(test_format("/proc/%s/stat", pid), &status, NULL, NULL) &&
           !strstr(status, ") Z ");
}

START_TEST(a_stopped_grader_takes_its_harness_along_and_resumes)
{
    const char *mark = scratch_path("pid");
    run_does(
        "b", 1,
        test_format("printf $$ > '%s.new'; mv '%s.new' '%s'; exec sleep 100", mark, mark, mark));
    run_gives("b", 2, 25);
    const char *words[] = {scratch_path("bin/gemm-grader"), GRADE_WORDS, "--jobs", "1", NULL};
    GPid pid;
    ck_assert(g_spawn_async(NULL, (char **)words, NULL,
                            G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL,
                            &pid, NULL));
    while (!path_is_file(mark))
        g_usleep(10000);
    struct finished second = grader(GRADE_WORDS);
    assert_exit(second, 2);
    assert_contains(second.err, "another gemm-grader");
    assert_score("a", 80);

    ck_assert_int_eq(kill(pid, _i == 0 ? SIGKILL : SIGTERM), 0);
    ck_assert_int_eq(waitpid(pid, NULL, 0), pid);
    for (int i = 0; i < 6000 && process_is_alive(test_read(mark)); i++)
        g_usleep(10000);
    ck_assert(!process_is_alive(test_read(mark)));
    succeeded(grader(GRADE_WORDS));
    assert_score("b", 70);
    ck_assert_int_eq(runs_of("a"), 1);
    ck_assert_str_eq(test_run("ls", scratch_path("tmp")).out, "keep\n");
}
END_TEST

START_TEST(a_failing_reference_judges_nobody)
{
    struct result result;
    class_result(&(struct classmate_result){"", 1, "timed", VERDICT_BUILD_ERROR}, &result);
    run_gives_result("reference", 1, &result);
    struct finished stopped = grader(GRADE_WORDS);
    assert_exit(stopped, 3);
    assert_contains(stopped.err, "reference kernel");
    ck_assert_int_eq(runs_of("a"), 0);
}
END_TEST

START_TEST(calibration_takes_the_median_and_fixes_the_scores)
{
    static const double timings[] = {100, 500, 210, 190, 200};
    for (size_t i = 0; i < COUNT_OF(timings); i++)
        run_gives("reference", (int)i + 1, timings[i]);
    struct result result;
    class_result(&(struct classmate_result){"", 1, "timed", VERDICT_TIMEOUT}, &result);
    run_gives_result("reference", 6, &result);
    run_gives("reference", 7, 7);
    assert_contains(succeeded(grader("calibrate", "--assignment", scratch_path("a.json"))).err,
                    "left out (timeout)");
    const cJSON *json = test_json(test_read(scratch_path("a.json")));
    ck_assert_double_eq(json_number_at(json, "baselines.0.speeds.0.gflops"), 200);
    ck_assert_double_eq(json_number_at(json, "baselines.0.rungs.0.gflops"), 7);
    assert_contains(json_text_at(json, "baselines.0.rungs.0.name"), "02-");

    assert_contains(succeeded(grader(GRADE_WORDS)).err, "of the assignment's baseline");
    assert_score("a", 70);
}
END_TEST

START_TEST(a_wrong_rung_stops_calibration)
{
    struct result result;
    class_result(&(struct classmate_result){"", 1, "timed", VERDICT_WRONG_ANSWER}, &result);
    run_gives_result("reference", 4, &result);
    struct finished stopped = grader("calibrate", "--assignment", scratch_path("a.json"));
    assert_exit(stopped, 3);
    assert_contains(stopped.err, "01-naive failed (wrong-answer)");
    assert_lacks(test_read(scratch_path("a.json")), "baselines");
}
END_TEST

START_TEST(a_dry_run_and_a_bad_file_write_nothing)
{
    const char *roster = scratch_write("roster.csv", "id,name\na,Étudiant Un\nb,학생 일\n");
    const char *listing = succeeded(grader(GRADE_WORDS, "--roster", roster, "--dry-run")).out;
    assert_contains(listing, "a/kernel.cl");
    assert_contains(listing, "학생 일      missing");
    scratch_write("a.json", class_assignment(", \"late\": {\"due\": \"soon\"}"));
    struct finished refused = grader(GRADE_WORDS);
    assert_exit(refused, 2);
    assert_contains(refused.err, "a.json: late.due");
    ck_assert(!path_is_folder(RUN));
}
END_TEST

static void file_edit(const char *name, const char *old, const char *new)
{
    g_autoptr(GString) text = g_string_new(test_read(scratch_path(name)));
    ck_assert_uint_eq(g_string_replace(text, old, new, 1), 1);
    scratch_write(name, text->str);
}

START_TEST(an_edited_case_is_measured_alone_and_moved_scores_are_listed)
{
    run_gives("b", 1, 25);
    succeeded(grader(GRADE_WORDS));
    int references = runs_of("reference");
    static const struct classmate_result again[] = {{"a", 99, "odd", VERDICT_WRONG_ANSWER},
                                                    {"b", 99}};
    for (size_t i = 0; i < COUNT_OF(again); i++) {
        struct result result;
        class_result(&again[i], &result);
        result.case_count = 2;
        result_conclude(&result);
        run_gives_result(again[i].id, 2, &result);
    }
    file_edit("bin/b.2", "cp ", "cp \"$2/../assignment.json\" \"$here/given.json\"; cp ");
    file_edit("run/assignment.json", "9x6x11", "9x6x13");
    /* Release 1.0 kept neither the scores nor what its set-ups were. */
    if (_i)
        succeeded(test_run("find", RUN, "-regex", ".*/\\(scores.json\\|setup.txt\\)", "-delete"));
    const char *listed = succeeded(grader("grade", "--out", RUN)).out;
    const cJSON *cases = json_at(test_json(test_read(scratch_path("bin/given.json"))), "cases");
    ck_assert_int_eq(cJSON_GetArraySize(cases), 1);
    ck_assert_str_eq(json_text_at(cases, "0.shape"), "9x6x13");
    ck_assert_int_eq(runs_of("reference"), references);
    assert_score("a", 60);
    assert_score("b", 70);
    assert_contains(listed, "down    80 → 60");
    assert_contains(listed, "the cases, limits or device changed");
    assert_lacks(listed, "\nb ");

    file_edit("run/assignment.json", "\"points\": 30", "\"points\": 31");
    scratch_write("run/overrides.csv", "id,adjust\nb,2\n");
    assert_contains(succeeded(grader("grade", "--out", RUN)).out,
                    "the points or thresholds changed; the adjustment changed");
    assert_contains(succeeded(grader("grade", "--out", RUN)).out, "No earlier score has moved");
}
END_TEST

START_TEST(a_regrade_can_keep_each_higher_score)
{
    run_gives("b", 1, 50);
    succeeded(grader(GRADE_WORDS));
    run_gives("a", 2, 25);
    run_gives("b", 2, 75);
    run_gives("reference", 3, 110);
    const char *listed = succeeded(grader("regrade", RUN, "--keep-higher")).out;
    assert_score("a", 80);
    assert_score("b", 90);
    assert_contains(listed, "measured again");
    assert_lacks(listed, "down");

    file_edit("run/assignment.json", "9x6x11", "9x6x13");
    struct finished refused = grader("regrade", RUN, "--keep-higher");
    assert_exit(refused, 2);
    assert_contains(refused.err, "--keep-higher has no score of a's to keep");
    ck_assert_int_eq(runs_of("a"), 2);
}
END_TEST

START_TEST(every_attempt_is_measured_where_the_best_counts)
{
    scratch_write("a.json", class_assignment(", \"counts\": \"best\""));
    run_gives("b", 1, 25);
    scratch_write("site/HW_s_attempt_2026-03-08-12-00-00_kernel.cl", "a");
    scratch_write("site/HW_s_attempt_2026-03-09-12-00-00_kernel.cl", "b");
    succeeded(grader("grade", scratch_path("site"), "--out", RUN, "--assignment",
                     scratch_path("a.json")));
    assert_score("s", 80);
}
END_TEST

START_TEST(speed_is_not_dropped_for_want_of_a_gpu)
{
    file_edit("a.json", "\"name\": \"timed\",", "\"name\": \"timed\", \"device\": \"gpu\",");
    struct finished refused = grader(GRADE_WORDS);
    assert_exit(refused, 3);
    assert_contains(refused.err, "--no-speed");
    ck_assert_int_eq(runs_of("a"), 0);
    assert_contains(succeeded(grader(GRADE_WORDS, "--no-speed")).err,
                    "speed is left out of the scores, which are out of 60");
    assert_score("a", 60);
}
END_TEST

START_TEST(a_cpu_that_nobody_asked_for_is_pointed_out)
{
    scratch_write("a.json", class_assignment(", \"course_gpu\": {\"name\": \"Big GPU\"}"));
    const char *told = succeeded(grader(GRADE_WORDS, _i ? "--device=cpu" : "--jobs=1")).err;
    ck_assert_int_eq(!strstr(told, "the course's GPU is Big GPU, but no GPU was found"), _i);
}
END_TEST

START_TEST(a_percentage_is_not_taken_for_a_share)
{
    file_edit("a.json", "\"full_at\": 1", "\"full_at\": 60");
    struct finished refused = grader(GRADE_WORDS);
    assert_exit(refused, 2);
    assert_contains(refused.err, "a.json: speed.full_at: 60 asks for 60 times");
    assert_exit(
        grader("handout", "--assignment", scratch_path("a.json"), "--out", scratch_path("a.zip")),
        2);
    file_edit("a.json", "\"full_at\": 60", "\"full_at\": 5, \"far_above_baseline\": true");
    assert_lacks(succeeded(grader(GRADE_WORDS)).err, "full_at");
    assert_score("a", 64);

    scratch_write("own/kernel.cl", "own");
    file_edit("a.json", ", \"far_above_baseline\": true}", "}, \"reference\": {\"cpu\": \"own\"}");
    assert_contains(succeeded(grader(GRADE_WORDS)).err, "5 asks for 5 times");
}
END_TEST

/* The run is given that kernel by name, and then left with the assignment that names none. */
START_TEST(a_run_keeps_the_built_in_reference_of_the_first_release)
{
    scratch_write("own/kernel.cl", test_read("tests/fixtures/v1/cpu-baseline/kernel.cl"));
    scratch_write("a.json", class_assignment(", \"reference\": {\"cpu\": \"own\"}"));
    succeeded(grader(GRADE_WORDS));
    int references = runs_of("reference");
    scratch_write("a.json", class_assignment(""));
    succeeded(grader(GRADE_WORDS));
    ck_assert_int_eq(runs_of("reference"), references);
}
END_TEST

START_TEST(timings_that_disagree_are_not_saved)
{
    for (int run = 1; run <= 9; run++)
        run_gives("reference", run, run % 2 ? 100 : 200);
    struct finished refused = grader("calibrate", "--assignment", scratch_path("a.json"));
    assert_exit(refused, 3);
    assert_contains(refused.err, "nothing was saved");
    ck_assert_str_eq(test_read(scratch_path("a.json")), class_assignment(""));
}
END_TEST

START_TEST(a_baseline_that_is_far_too_low_calls_for_calibrating)
{
    scratch_write("a.json", class_assignment(CLASS_BASELINE));
    run_gives("reference", 1, 888);
    run_gives("a", 1, 444);
    assert_contains(succeeded(grader(GRADE_WORDS)).err,
                    "888% of the assignment's baseline, which scores still use. The baseline is "
                    "too low, so calibrate again");
    assert_contains(grader("rank", RUN).err, "Calibrate again");
}
END_TEST

/* It runs an array's tasks one after another, each on a node of its own. */
static void sbatch_make(void)
{
    const char *path = scratch_write(
        "bin/sbatch",
        "#!/bin/sh\n"
        "echo \"$*\" >> \"$0.calls\"\n"
        "for word; do case $word in --array=0-*) last=${word##*-} ;; esac; done\n"
        "for task in $(seq 0 $last); do\n"
        "    SLURM_ARRAY_TASK_ID=$task SLURMD_NODENAME=node$task sh \"$word\" 2> \"$word.log\"\n"
        "done\n");
    ck_assert_int_eq(chmod(path, 0755), 0);
    g_setenv("PATH", test_format("%s:%s", scratch_path("bin"), g_getenv("PATH")), TRUE);
}

START_TEST(slurms_tasks_share_one_baseline_and_a_slow_nodes_work_goes_elsewhere)
{
    sbatch_make();
    struct finished refused = grader(GRADE_WORDS, "--slurm", "--sbatch", "-c 2 --array=0-9%2");
    assert_exit(refused, 2);
    assert_contains(refused.err, "--tasks sets its size");

    scratch_write("a.json", class_assignment(", \"course_gpu\": {\"name\": \"Big GPU\"}"));
    run_gives("b", 1, 25);
    run_gives("b", 3, 50);
    run_gives("reference", 3, 50);
    run_gives("reference", 7, 100);
    const char *told =
        succeeded(grader(GRADE_WORDS, "--slurm", "--tasks", "2", "--sbatch", "-x old[1-3]")).err;
    assert_contains(told, "on the node node1: the reference kernel has drifted from 100 to 50");
    assert_lacks(told, "node0");
    assert_contains(told, "no GPU was found");
    assert_score("a", 80);
    ck_assert_int_eq(flag_count("a"), 0);
    assert_score("b", 80);
    ck_assert_int_eq(flag_count("b"), 0);
    assert_contains(test_read(scratch_path("bin/sbatch.calls")), " --exclude=node1,old[1-3] ");
}
END_TEST

START_TEST(nodes_that_stay_at_another_speed_give_no_score)
{
    sbatch_make();
    run_gives("reference", 2, _i ? 200 : 50);
    struct finished stopped = grader(GRADE_WORDS, "--slurm");
    assert_exit(stopped, 3);
    assert_contains(stopped.err, _i ? "the node node0 is faster" : "node after node was slower");
    ck_assert(cJSON_IsNull(json_at(entry_of("a"), "score")));
    succeeded(grader("regrade", RUN, "--apply"));
    assert_score("a", _i ? 70 : 100);
}
END_TEST

void tests_add(TCase *tests)
{
    tcase_add_checked_fixture(tests, machine_make, NULL);
    tcase_add_test(tests, a_machine_that_cannot_inspect_or_confine_is_refused);
    tcase_add_loop_test(tests, an_inspection_too_shallow_for_races_between_tiles_is_pointed_out, 0,
                        2);
    tcase_add_test(tests, a_system_error_is_retried_and_never_a_zero);
    tcase_add_test(tests, a_passing_drift_is_measured_again);
    tcase_add_test(tests, a_lasting_drift_is_marked);
    tcase_add_test(tests, a_disturbed_baseline_gives_way);
    tcase_add_test(tests, a_wide_spread_is_measured_again_but_a_fault_stays);
    tcase_add_loop_test(tests, only_the_unsteady_case_is_timed_again, 0, COUNT_OF(retimings));
    tcase_add_test(tests, a_drift_casts_doubt_on_the_time_that_a_failed_retiming_keeps);
    tcase_add_test(tests, a_regrade_counts_only_once_applied);
    tcase_add_test(tests, a_waiting_result_lapses_once_a_later_one_counts);
    tcase_add_test(tests, another_model_is_never_mixed_in);
    tcase_add_loop_test(tests, a_stopped_grader_takes_its_harness_along_and_resumes, 0, 2);
    tcase_add_test(tests, a_failing_reference_judges_nobody);
    tcase_add_test(tests, calibration_takes_the_median_and_fixes_the_scores);
    tcase_add_test(tests, a_wrong_rung_stops_calibration);
    tcase_add_test(tests, a_dry_run_and_a_bad_file_write_nothing);
    tcase_add_loop_test(tests, an_edited_case_is_measured_alone_and_moved_scores_are_listed, 0, 2);
    tcase_add_test(tests, a_regrade_can_keep_each_higher_score);
    tcase_add_test(tests, every_attempt_is_measured_where_the_best_counts);
    tcase_add_test(tests, speed_is_not_dropped_for_want_of_a_gpu);
    tcase_add_test(tests, a_percentage_is_not_taken_for_a_share);
    tcase_add_test(tests, a_run_keeps_the_built_in_reference_of_the_first_release);
    tcase_add_test(tests, timings_that_disagree_are_not_saved);
    tcase_add_test(tests, a_baseline_that_is_far_too_low_calls_for_calibrating);
    tcase_add_test(tests, slurms_tasks_share_one_baseline_and_a_slow_nodes_work_goes_elsewhere);
    tcase_add_loop_test(tests, nodes_that_stay_at_another_speed_give_no_score, 0, 2);
    tcase_add_loop_test(tests, a_cpu_that_nobody_asked_for_is_pointed_out, 0, 2);
}
