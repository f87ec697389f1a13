/* On a GPU, the reference kernel is timed beside the class. Each scripted harness here waits for
 * another, so a grader that ran them in turn would never finish. */
#include "tests/support/scripted.h"

#define RUN scratch_path("run")
#define GRADE                                                                                    \
    grader("grade", scratch_path("class"), "--out", RUN, "--assignment", scratch_path("a.json"), \
           "--jobs", "2")

static void gpu_make(void)
{
    machine_make();
    doctor_says(DEVICE("Test GPU", "gpu", 0), "true", "true");
}

/* The run gives its result only once `awaited` has been started that many times. */
static void run_gives_after(struct classmate_result gives, int run, const char *awaited, int times)
{
    struct result result;
    class_result(&gives, &result);
    result.device = (struct device){"Test GPU", DEVICE_GPU, "1"};
    run_gives_result(gives.id, run, &result);
    run_does(gives.id, run,
             test_format(
                 "until [ $(grep -c '^%s ' \"$here/calls\") -ge %d ]; do sleep 0.01; done; %s",
                 awaited, times, test_read(scratch_path(test_format("bin/%s.%d", gives.id, run)))));
}

START_TEST(no_result_is_taken_before_the_reference_has_passed)
{
    run_gives_after((struct classmate_result){"a", 50}, 1, "a", 0);
    run_gives_after((struct classmate_result){"reference", 1, "timed", VERDICT_BUILD_ERROR}, 1, "a",
                    1);
    assert_exit(GRADE, 3);
    ck_assert_str_eq(test_run("find", RUN, "-path", "*/results/*", "-name", "0*.json").out, "");
}
END_TEST

START_TEST(a_drift_that_shows_as_the_pool_empties_has_every_result_measured_again)
{
    run_gives_after((struct classmate_result){"reference", 100}, 1, "a", 0);
    run_gives_after((struct classmate_result){"reference", 50}, 2, "a", 0);
    run_gives_after((struct classmate_result){"reference", 100}, 5, "a", 0);
    run_gives_after((struct classmate_result){"a", 50}, 1, "a", 0);
    run_gives_after((struct classmate_result){"b", 50}, 1, "reference", 2);
    assert_contains(succeeded(GRADE).err, "drifted from 100 to 50");
    ck_assert_int_eq(runs_of("a"), 2);
    ck_assert_int_eq(runs_of("b"), 2);
}
END_TEST

START_TEST(the_reference_is_timed_again_beside_a_kernel_that_outlasts_its_last_time)
{
    run_gives_after((struct classmate_result){"reference", 100}, 1, "a", 0);
    run_gives_after((struct classmate_result){"a", 50}, 1, "a", 0);
    run_gives_after((struct classmate_result){"b", 50}, 1, "reference", 3);
    succeeded(GRADE);
    ck_assert_int_eq(runs_of("reference"), 3);
}
END_TEST

void tests_add(TCase *tests)
{
    tcase_add_checked_fixture(tests, gpu_make, NULL);
    tcase_add_test(tests, no_result_is_taken_before_the_reference_has_passed);
    tcase_add_test(tests, a_drift_that_shows_as_the_pool_empties_has_every_result_measured_again);
    tcase_add_test(tests, the_reference_is_timed_again_beside_a_kernel_that_outlasts_its_last_time);
}
