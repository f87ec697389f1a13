#include "harness/base/random.h"
#include "harness/supervisor/stopwatch.h"
#include "tests/support/support.h"

#include <math.h>

static const struct limits limits = {.timing_seconds = 1, .timing_precision = 0.005};
static const struct shape billion_operations = {1000, 1000, 500};

static struct stopwatch stopwatch_of(const double *seconds, int count)
{
    struct stopwatch stopwatch = {.count = 0};
    for (int i = 0; i < count; i++)
        stopwatch_add(&stopwatch, seconds[i]);
    return stopwatch;
}

START_TEST(it_stops_at_precision_or_at_the_budget)
{
    const double steady[] = {0.1001, 0.1, 0.1002, 0.1, 0.0999};
    const double ragged[] = {0.1, 0.15, 0.1, 0.1, 0.12};
    struct stopwatch stopwatch = stopwatch_of(steady, 2);
    ck_assert(!stopwatch_is_done(&stopwatch, 99, &limits));
    stopwatch = stopwatch_of(steady, 4);
    ck_assert(!stopwatch_is_done(&stopwatch, 0.5, &limits));
    stopwatch = stopwatch_of(steady, 5);
    ck_assert(stopwatch_is_done(&stopwatch, 0.5, &limits) &&
              !stopwatch_is_disturbed(&stopwatch, DEVICE_GPU));
    ck_assert_double_eq_tol(stopwatch_speed(&stopwatch, billion_operations, DEVICE_GPU).gflops, 10,
                            1e-9);
    stopwatch = stopwatch_of(ragged, 5);
    ck_assert(!stopwatch_is_done(&stopwatch, 0.5, &limits) &&
              stopwatch_is_done(&stopwatch, 1, &limits));
    ck_assert(stopwatch_is_disturbed(&stopwatch, DEVICE_GPU));
}
END_TEST

START_TEST(the_interval_holds_the_true_median_19_times_in_20)
{
    uint64_t random = 5;
    int held = 0;
    for (int trial = 0; trial < 2000; trial++) {
        struct stopwatch stopwatch = {.count = 0};
        for (int count = 6 + random_below(&random, 60); count > 0; count--)
            stopwatch_add(&stopwatch, 0.5 + random_fraction(&random));
        struct speed speed = stopwatch_speed(&stopwatch, billion_operations, DEVICE_GPU);
        held += speed.low <= 1 && 1 <= speed.high;
    }
    ck_assert_int_ge(held, 1900);
    ck_assert_int_lt(held, 1990);
}
END_TEST

START_TEST(a_cpus_interval_does_not_narrow_with_more_repeats)
{
    struct stopwatch stopwatch = {.count = 0};
    for (int i = 0; i < 60; i++)
        stopwatch_add(&stopwatch, i == 0 ? 9 : i % 6 == 1 ? 0.125 : 0.1);
    struct speed speed = stopwatch_speed(&stopwatch, billion_operations, DEVICE_CPU);
    ck_assert_double_eq_tol(speed.gflops, 10, 1e-9);
    ck_assert_double_eq_tol(speed.low, 8 / 1.2, 1e-9);
    ck_assert_double_eq_tol(speed.high, 12, 1e-9);
}
END_TEST

START_TEST(a_warm_up_counts_once_and_only_if_the_first_repeat_agrees)
{
    const struct limits limits = {.timing_precision = 0.005};
    struct stopwatch stopwatch = {.count = 0};
    stopwatch_add(&stopwatch, 1);
    ck_assert(!stopwatch_take_warm_up(&stopwatch, 1.006, &limits));
    ck_assert(!stopwatch_take_warm_up(&stopwatch, 0.994, &limits));
    ck_assert(!stopwatch_take_warm_up(&stopwatch, NAN, &limits));
    ck_assert(stopwatch_take_warm_up(&stopwatch, 1.004, &limits));
    ck_assert(!stopwatch_take_warm_up(&stopwatch, 1.004, &limits));
    ck_assert_int_eq(stopwatch.count, 2);
}
END_TEST

void tests_add(TCase *tests)
{
    tcase_add_test(tests, a_warm_up_counts_once_and_only_if_the_first_repeat_agrees);
    tcase_add_test(tests, a_cpus_interval_does_not_narrow_with_more_repeats);
    tcase_add_test(tests, it_stops_at_precision_or_at_the_budget);
    tcase_add_test(tests, the_interval_holds_the_true_median_19_times_in_20);
}
