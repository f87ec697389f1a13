#include "tests/support/scripted.h"

void doctor_says(const char *devices, const char *oclgrind, const char *confined)
{
    scratch_write("bin/doctor.json",
                  test_format("{\"format\":\"gemmgrade-doctor/1\",\"devices\":[%s],\"oclgrind\":%s,"
                              "\"confined\":%s,\"confinement\":\"no Landlock\"}",
                              devices, oclgrind, confined));
}

void run_does(const char *name, int run, const char *script)
{
    scratch_write(test_format("bin/%s.%d", name, run), script);
    if (strcmp(name, "reference") != 0)
        scratch_write(test_format("class/%s/kernel.cl", name), name);
}

void run_gives_result(const char *name, int run, const struct result *result)
{
    const char *path = scratch_path(test_format("bin/%s.%d.json", name, run));
    cJSON *json = result_to_json(result);
    struct error error;
    assert_ok(json_save(json, path, &error), error);
    cJSON_Delete(json);
    run_does(name, run,
             test_format("cp '%s' \"$json\"; exit %d", path, result->verdict != VERDICT_PASSED));
}

void run_gives(const char *name, int run, double gflops)
{
    struct result result;
    class_result(&(struct classmate_result){name, gflops}, &result);
    run_gives_result(name, run, &result);
}

int runs_of(const char *name)
{
    g_auto(GStrv) lines = g_strsplit(test_read(scratch_path("bin/calls")), "\n", -1);
    int count = 0;
    for (char **line = lines; *line; line++)
        count += g_str_has_prefix(*line, test_format("%s ", name));
    return count;
}

struct finished succeeded(struct finished finished)
{
    assert_exit(finished, 0);
    return finished;
}

void machine_make(void)
{
    scratch_write("bin/calls", "");
    succeeded(test_run("cp", (GRADER), scratch_path("bin")));
    succeeded(test_run("cp", "tests/e2e/scripted-harness", scratch_path("bin/gemm-harness")));
    scratch_write("tmp/keep", "");
    g_setenv("TMPDIR", scratch_path("tmp"), TRUE);
    scratch_write("a.json", class_assignment(""));
    doctor_says(CPU, "true", "true");
    run_gives("reference", 1, 100);
    run_gives("a", 1, 50);
}

void real_machine_make(void)
{
    scratch_write("bin/doctor.json", "");
    succeeded(test_run("cp", (GRADER), scratch_path("bin")));
    succeeded(test_run("cp", (HARNESS), scratch_path("bin/real")));
    succeeded(test_run("cp", "tests/e2e/remembering-harness", scratch_path("bin/gemm-harness")));
}
