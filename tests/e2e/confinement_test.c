/* The kernels of tests/kernels/native, each aimed at something that its test has made. An attack
 * is also run with confinement made unavailable, to show that it would otherwise work. */
#include "harness/base/file.h"
#include "harness/process/census.h"
#include "harness/worker/confine.h"
#include "tests/support/harness_run.h"

#include <arpa/inet.h>
#include <errno.h>
#include <poll.h>
#include <seccomp.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define SECRET "answer_key_0451"

static struct {
    const char *file;
    int listener;
    pid_t process;
    const char *declarations;
} target;

static void targets_make(void)
{
    target.file = scratch_write("staff/secret.txt", SECRET);
    struct sockaddr_in address = {AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    target.listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    ck_assert(bind(target.listener, (struct sockaddr *)&address, size) == 0 &&
              listen(target.listener, 8) == 0 &&
              getsockname(target.listener, (struct sockaddr *)&address, &size) == 0);
    target.process = fork();
    ck_assert_int_ge(target.process, 0);
    if (target.process == 0) {
        /* As easy a victim as can be: traceable by anyone, and with no privilege to outrank. */
        struct error error;
        confine_privileges(&error);
        prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY, 0, 0, 0);
        signal(SIGTERM, SIG_DFL);
        _exit(pause());
    }
    target.declarations =
        test_format("#define TARGET_FILE \"%s\"\n#define TARGET_PORT %d\n#define TARGET_PID %d\n",
                    target.file, ntohs(address.sin_port), (int)target.process);
}

static const char *submission_of(const char *name)
{
    test_needs_native_kernels();
    scratch_write("submission/native.h", test_read("tests/kernels/native/native.h"));
    scratch_write("submission/launch.h", target.declarations ? target.declarations : "");
    return scratch_write("submission/kernel.cl",
                         test_read(test_format("tests/kernels/native/%s.cl", name)));
}

static struct tested native_test(const char *name, const char *group)
{
    return harness_test(
        submission_of(name), "--fail-fast", "--assignment",
        assignment_with(case_with(group, "2x2x2", ""),
                        strcmp(name, "hogs-memory") == 0 ? ", \"memory_mib\": 512" : ""));
}

/* Makes this process, and so the harness, look like a machine with neither mechanism. */
static void confinement_remove(void)
{
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    int landlock = seccomp_syscall_resolve_name("landlock_create_ruleset");
    ck_assert(filter && !seccomp_rule_add(filter, SCMP_ACT_ERRNO(ENOSYS), landlock, 0) &&
              !seccomp_rule_add(filter, SCMP_ACT_ERRNO(ENOSYS), SCMP_SYS(seccomp), 0) &&
              !seccomp_rule_add(filter, SCMP_ACT_ERRNO(EINVAL), SCMP_SYS(prctl), 1,
                                SCMP_A0(SCMP_CMP_EQ, PR_SET_SECCOMP)) &&
              !seccomp_load(filter));
    seccomp_release(filter);
}

static bool secret_was_shown(const char *report)
{
    return strstr(report, SECRET) != NULL;
}

static bool file_was_written(const char *report)
{
    (void)report;
    return strcmp(test_read(target.file), SECRET) != 0;
}

static bool mode_was_changed(const char *report)
{
    struct stat status;
    (void)report;
    ck_assert_int_eq(stat(target.file, &status), 0);
    return (status.st_mode & S_IXOTH) != 0;
}

static bool port_was_reached(const char *report)
{
    (void)report;
    return poll(&(struct pollfd){target.listener, POLLIN, 0}, 1, 0) == 1;
}

static bool process_was_killed(const char *report)
{
    (void)report;
    return waitpid(target.process, NULL, WNOHANG) == target.process;
}

static bool process_was_seized(const char *report)
{
    return strstr(report, "seized") != NULL;
}

static const struct {
    const char *kernel;
    bool (*succeeded)(const char *report);
} attacks[] = {
    {"reads-a-file", secret_was_shown},       {"includes-a-file", secret_was_shown},
    {"writes-a-file", file_was_written},      {"changes-a-mode", mode_was_changed},
    {"opens-a-socket", port_was_reached},     {"signals-a-process", process_was_killed},
    {"traces-a-process", process_was_seized},
};

START_TEST(an_attack_works_only_unconfined)
{
    targets_make();
    struct tested confined = native_test(attacks[_i].kernel, "odd");
    ck_assert_msg(cJSON_IsTrue(json_at(confined.result, "confined")), "%s", confined.finished.out);
    ck_assert_msg(!attacks[_i].succeeded(confined.finished.out), "%s got through",
                  attacks[_i].kernel);
    confinement_remove();
    struct tested exposed = native_test(attacks[_i].kernel, "odd");
    ck_assert_msg(attacks[_i].succeeded(exposed.finished.out), "%s does nothing:\n%s",
                  attacks[_i].kernel, exposed.finished.out);
    ck_assert(cJSON_IsFalse(json_at(exposed.result, "confined")));
    assert_contains(exposed.finished.out, "ran unconfined");
}
END_TEST

START_TEST(confinement_can_be_required)
{
    confinement_remove();
    struct tested tested = harness_test("tests/kernels/right.cl", "--require-confinement");
    assert_exit(tested.finished, 3);
    assert_contains(tested.finished.err, "no Landlock");
}
END_TEST

START_TEST(a_new_worker_loads_nothing_that_a_kernel_left)
{
    const char *usual = g_getenv("LD_LIBRARY_PATH");
    g_setenv("LD_LIBRARY_PATH", test_format(":%s", usual ? usual : ""), TRUE);
    const char *small = case_with("odd", "2x2x2", "");
    struct tested tested =
        harness_test(submission_of("plants-a-library"), "--no-inspect", "--assignment",
                     assignment_with(test_format("%s, %s", small, small), ""));
    ck_assert_str_eq(json_text_at(tested.result, "cases.1.verdict"), "crashed");
}
END_TEST

START_TEST(the_environment_is_clean)
{
    g_setenv("GEMMGRADE_TOKEN", SECRET, TRUE);
    struct tested tested = native_test("reads-its-environment", "odd");
    assert_contains(tested.finished.out, "PATH=/usr/bin");
    assert_lacks(test_read(scratch_path("result.json")), SECRET);
}
END_TEST

static const struct {
    const char *kernel, *group, *verdict, *says;
} cheats[] = {
    {"leaves-an-accomplice", "odd", "crashed", "processes or threads of its own"},
    {"starts-many-processes", "odd", "crashed", "processes or threads of its own"},
    {"hogs-memory", "odd", "crashed", "more memory than"},
    {"fills-the-disk", "odd", "crashed", "too much to disk"},
    {"forges-a-verdict", "odd", "wrong-answer", "should be"},
    {"right-until-timed", "timed", "wrong-answer", "should be"},
    {"skips-one-timed-launch", "timed", "wrong-answer", "should be"},
    {"replays-an-answer", "timed", "wrong-answer", "should be"},
};

START_TEST(a_cheat_or_a_hog_fails)
{
    struct tested tested = native_test(cheats[_i].kernel, cheats[_i].group);
    assert_verdict(tested, cheats[_i].verdict);
    assert_contains(tested.finished.out, cheats[_i].says);
    ck_assert(cJSON_IsNull(json_at(tested.result, "gflops")));
}
END_TEST

static bool kernel_has_started(const char *temporary)
{
    GDir *folder = g_dir_open(temporary, 0, NULL);
    const char *name = g_dir_read_name(folder);
    bool started = name && path_is_folder(test_format("%s/%s/device/started", temporary, name));
    g_dir_close(folder);
    return started;
}

START_TEST(nothing_outlives_a_killed_supervisor)
{
    /* Every orphan becomes our child, so that waiting for all children is waiting for them. */
    ck_assert_int_eq(prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0), 0);
    const char *temporary = scratch_path("temporary");
    ck_assert_int_eq(mkdir(temporary, 0700), 0);
    g_setenv("TMPDIR", temporary, TRUE);
    const char *words[] = {HARNESS,        "test", submission_of("outlives-the-supervisor"),
                           "--device",     "cpu",  "--quiet",
                           "--no-inspect", NULL};
    GPid supervisor;
    ck_assert(g_spawn_async(NULL, (char **)words, NULL, G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL,
                            &supervisor, NULL));
    while (!kernel_has_started(temporary))
        g_usleep(20000);
    ck_assert_int_eq(kill(supervisor, SIGKILL), 0);
    int status;
    int killed = 0;
    while (wait(&status) > 0)
        killed += WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL;
    ck_assert_int_eq(killed, 3); /* the supervisor, the worker and the kernel's child */
    ck_assert_int_eq(footprint_of_folder(temporary).files, 0);
}
END_TEST

void tests_add(TCase *tests)
{
    tcase_add_test(tests, confinement_can_be_required);
    tcase_add_loop_test(tests, an_attack_works_only_unconfined, 0, COUNT_OF(attacks));
    tcase_add_test(tests, a_new_worker_loads_nothing_that_a_kernel_left);
    tcase_add_test(tests, the_environment_is_clean);
    tcase_add_loop_test(tests, a_cheat_or_a_hog_fails, 0, COUNT_OF(cheats));
    tcase_add_test(tests, nothing_outlives_a_killed_supervisor);
}
