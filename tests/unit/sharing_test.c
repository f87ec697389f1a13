/* How harnesses share a machine: the order at a device's lock, and time spent without a core. */
#include "harness/process/device_lock.h"
#include "harness/process/worker_link.h"
#include "tests/support/support.h"

#include <math.h>
#include <sys/file.h>

static struct error error;

static bool is_free(int descriptor)
{
    return flock(descriptor, LOCK_EX | LOCK_NB) == 0 && flock(descriptor, LOCK_UN) == 0;
}

START_TEST(only_a_harness_whose_last_hold_was_long_joins_the_slow_queue)
{
    struct device_lock mine, other;
    assert_ok(device_lock_open(&mine, "a device", &error), error);
    assert_ok(device_lock_open(&other, "a device", &error), error);
    assert_ok(device_lock_set(&mine, HOLD_EXCLUSIVE, &error), error);
    ck_assert(!is_free(other.device) && is_free(other.slow_queue));

    mine.held_since -= 1;
    assert_ok(device_lock_set(&mine, HOLD_NOTHING, &error), error);
    assert_ok(device_lock_set(&mine, HOLD_EXCLUSIVE, &error), error);
    ck_assert(!is_free(other.device) && !is_free(other.slow_queue));

    assert_ok(device_lock_set(&mine, HOLD_NOTHING, &error), error);
    ck_assert(is_free(other.device) && is_free(other.slow_queue));
    device_lock_close(&mine);
    device_lock_close(&other);
}
END_TEST

static const struct {
    double processor_seconds, charged;
} of_ten_seconds[] = {
    {4, 4},    /* it waited for a core */
    {20, 10},  /* it kept two cores busy */
    {0, 2},    /* it slept */
    {NAN, 10}, /* the system does not say */
};

START_TEST(waiting_for_a_core_is_excused_but_sleeping_for_ever_is_not)
{
    ck_assert_double_eq_tol(seconds_less_waiting(10, of_ten_seconds[_i].processor_seconds),
                            of_ten_seconds[_i].charged, 1e-9);
}
END_TEST

void tests_add(TCase *tests)
{
    tcase_add_test(tests, only_a_harness_whose_last_hold_was_long_joins_the_slow_queue);
    tcase_add_loop_test(tests, waiting_for_a_core_is_excused_but_sleeping_for_ever_is_not, 0,
                        COUNT_OF(of_ten_seconds));
}
