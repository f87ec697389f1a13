/* Holding PoCL's threads to a core each, and letting them go. */
#define _GNU_SOURCE
#include "harness/base/process.h"
#include "harness/process/placement.h"
#include "tests/support/harness_run.h"
#include "tests/support/pocl.h"

#include <sched.h>
#include <stdio.h>
#include <unistd.h>

static void pocl_start(int threads)
{
    ck_assert(g_setenv("POCL_MAX_PTHREAD_COUNT", test_format("%d", threads), TRUE));
    pocl_open(&(struct opencl_state){0}, DEVICE_CPU, NULL);
}

/* Asserts that each of the driver's threads may use `each` cores, and all of them every core. */
static void assert_cores_each(int each)
{
    g_autoptr(GDir) tasks = g_dir_open("/proc/self/task", 0, NULL);
    ck_assert_ptr_nonnull(tasks);
    cpu_set_t ours, used, allowed;
    ck_assert_int_eq(sched_getaffinity(0, sizeof ours, &ours), 0);
    CPU_ZERO(&used);
    for (const char *name; (name = g_dir_read_name(tasks));) {
        pid_t thread = (pid_t)g_ascii_strtoll(name, NULL, 10);
        if (thread == getpid())
            continue;
        ck_assert_int_eq(sched_getaffinity(thread, sizeof allowed, &allowed), 0);
        ck_assert_int_eq(CPU_COUNT(&allowed), each);
        CPU_OR(&used, &used, &allowed);
    }
    ck_assert(CPU_EQUAL(&used, &ours));
}

START_TEST(each_thread_gets_a_core_of_its_own_until_released)
{
    int cores = process_core_count();
    pocl_start(cores);
    ck_assert(threads_spread(getpid()));
    assert_cores_each(1);
    ck_assert_int_eq(process_core_count(), cores);
    ck_assert(threads_release(getpid()));
    assert_cores_each(cores);
}
END_TEST

START_TEST(more_threads_than_cores_are_left_to_the_scheduler)
{
    pocl_start(process_core_count() + 1);
    ck_assert(!threads_spread(getpid()));
    assert_cores_each(process_core_count());
}
END_TEST

START_TEST(a_core_that_we_may_not_use_is_not_taken)
{
    cpu_set_t ours;
    ck_assert_int_eq(sched_getaffinity(0, sizeof ours, &ours), 0);
    for (size_t core = 0; CPU_COUNT(&ours) > 1; core++)
        CPU_CLR(core, &ours);
    ck_assert_int_eq(sched_setaffinity(0, sizeof ours, &ours), 0);
    pocl_start(1);
    ck_assert(threads_spread(getpid()));
    assert_cores_each(1);
}
END_TEST

static struct tested held_test(const char *group)
{
    return harness_test("tests/kernels/native/right-unless-held.cl", "--fail-fast", "--assignment",
                        assignment_with(case_with(group, "2x2x2", ""), ""));
}

START_TEST(the_harness_holds_threads_only_for_a_timing)
{
    test_needs_native_kernels();
    if (process_core_count() < 2)
        test_skip("this machine has one core");
    ck_assert(g_setenv("POCL_MAX_PTHREAD_COUNT", test_format("%d", process_core_count()), TRUE));
    struct tested checked = held_test("correctness");
    assert_verdict(checked, "passed");
    struct tested timed = held_test("timed");
    assert_verdict(timed, "wrong-answer");
}
END_TEST

void tests_add(TCase *tests)
{
    tcase_add_test(tests, each_thread_gets_a_core_of_its_own_until_released);
    tcase_add_test(tests, more_threads_than_cores_are_left_to_the_scheduler);
    tcase_add_test(tests, a_core_that_we_may_not_use_is_not_taken);
    tcase_add_test(tests, the_harness_holds_threads_only_for_a_timing);
}
