/* How harnesses share a machine: the order at a device's lock, and time spent without a core. */
#include "harness/base/process.h"
#include "harness/process/device_lock.h"
#include "harness/process/ticket.h"
#include "harness/process/worker_link.h"
#include "tests/support/support.h"

#include <ctype.h>
#include <fcntl.h>
#include <math.h>
#include <sys/wait.h>
#include <unistd.h>

static struct error error;

/* Each visitor writes to the first pipe once it has to wait, and to the second once it is in. */
static int waiting[2], entered[2];

static void waiting_tell(void)
{
    if (write(waiting[1], "", 1) != 1)
        _exit(1);
}

/* A capital letter wants the device alone, and its last hold was the longer the later it is. */
static int visitor_run(char letter, bool favours_short_holds)
{
    struct device_lock lock;
    bool ok = device_lock_open(&lock, "a device", &error);
    lock.favours_short_holds = favours_short_holds;
    lock.on_wait = waiting_tell;
    lock.last_exclusive_seconds = isupper(letter) ? letter - 'A' : 0;
    return !(ok && device_lock_set(&lock, isupper(letter) ? HOLD_EXCLUSIVE : HOLD_SHARED, &error) &&
             write(entered[1], &letter, 1) == 1);
}

static const struct {
    bool favours_short_holds;
    const char *come, *enter;
    double held_seconds; /* after they have all come */
} visits[] = {
    {false, "CA", "CA"},    {false, "sAs", "ssA"}, {true, "sAs", "ssA"},
    {true, "DCAB", "ABCD"}, {true, "ABC", "ABC"},  {true, "CA", "AC", TICKET_OVERDUE_SECONDS + 0.1},
};

START_TEST(harnesses_get_the_device_in_their_turn)
{
    struct device_lock lock;
    assert_ok(device_lock_open(&lock, "a device", &error) &&
                  device_lock_set(&lock, HOLD_EXCLUSIVE, &error),
              error);
    ck_assert(pipe(waiting) == 0 && pipe(entered) == 0);
    char order[8] = "";
    for (const char *letter = visits[_i].come; *letter; letter++) {
        pid_t visitor = fork();
        ck_assert_int_ge(visitor, 0);
        if (visitor == 0)
            _exit(visitor_run(*letter, visits[_i].favours_short_holds));
        ck_assert_int_eq(read(waiting[0], order, 1), 1);
    }
    g_usleep((gulong)(visits[_i].held_seconds * G_USEC_PER_SEC));
    assert_ok(device_lock_set(&lock, HOLD_NOTHING, &error), error);
    for (int status; wait(&status) > 0;)
        ck_assert_int_eq(status, 0);
    ck_assert_int_gt(read(entered[0], order, sizeof order - 1), 0);
    ck_assert_str_eq(order, visits[_i].enter);
    device_lock_close(&lock);
}
END_TEST

/* In seconds from now. */
static const struct {
    double other, mine;
    bool is_next;
} tickets[] = {
    {60, 61, false},
    {61, 60, true},
    {60, 60, true},
    {-TICKET_OVERDUE_SECONDS - 1, 0, true},
    {60, -TICKET_OVERDUE_SECONDS - 1, true},
};

static bool is_next_in_another_process(int file, double due)
{
    pid_t asker = fork();
    ck_assert_int_ge(asker, 0);
    bool is_next;
    if (asker == 0)
        _exit(ticket_take(file, due) && ticket_is_next(file, due, clock_seconds(), &is_next)
                  ? is_next
                  : 2);
    int status;
    ck_assert(waitpid(asker, &status, 0) == asker && WIFEXITED(status) && WEXITSTATUS(status) < 2);
    return WEXITSTATUS(status);
}

START_TEST(an_earlier_ticket_goes_first_unless_it_is_long_overdue)
{
    int file = open(scratch_write("tickets", ""), O_RDONLY);
    double now = clock_seconds();
    ck_assert(ticket_take(file, now + tickets[_i].other));
    ck_assert(is_next_in_another_process(file, now + tickets[_i].mine) == tickets[_i].is_next);
    ck_assert(ticket_drop(file));
    ck_assert(is_next_in_another_process(file, now + tickets[_i].mine));
    close(file);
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
    tcase_add_loop_test(tests, harnesses_get_the_device_in_their_turn, 0, COUNT_OF(visits));
    tcase_add_loop_test(tests, an_earlier_ticket_goes_first_unless_it_is_long_overdue, 0,
                        COUNT_OF(tickets));
    tcase_add_loop_test(tests, waiting_for_a_core_is_excused_but_sleeping_for_ever_is_not, 0,
                        COUNT_OF(of_ten_seconds));
}
