#include "harness/process/device_lock.h"

#include "harness/base/file.h"
#include "harness/base/process.h"
#include "harness/base/random.h"
#include "harness/base/text.h"
#include "harness/process/descriptors.h"
#include "harness/process/ticket.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* A harness gives way for at most this many times its last hold. That is somewhat more than its
 * fair share calls for among the most harnesses that the grader runs on one GPU. */
#define GIVING_WAY_FACTOR 32

#define NAP_NANOSECONDS 1000000

/* Read-only, and no O_CREAT on a file that exists: it may be another user's, in a sticky folder. */
static int lock_file_open(const char *identity, const char *part, struct error *error)
{
    const char *folder = getenv("GEMMGRADE_LOCK_DIR");
    char path[PATH_SIZE];
    text_format(path, sizeof path, "%s/gemmgrade-%016llx.%s", folder && *folder ? folder : "/tmp",
                (unsigned long long)random_hash_text(identity), part);
    mode_t mask = umask(0);
    int descriptor = open(path, O_RDONLY | O_CREAT | O_EXCL, 0444);
    umask(mask);
    if (descriptor < 0 && errno == EEXIST)
        descriptor = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
    descriptor = descriptor_lift(descriptor);
    if (descriptor < 0)
        error_set(error, ERROR_SYSTEM,
                  "cannot open the device's lock %s: %s (GEMMGRADE_LOCK_DIR names another folder)",
                  path, strerror(errno));
    return descriptor;
}

bool device_lock_open(struct device_lock *lock, const char *identity, struct error *error)
{
    *lock = (struct device_lock){.is_open = true, .gate = lock_file_open(identity, "gate", error)};
    lock->device = lock->gate < 0 ? -1 : lock_file_open(identity, "lock", error);
    lock->tickets = lock->device < 0 ? -1 : lock_file_open(identity, "tickets", error);
    return lock->tickets >= 0;
}

void device_lock_close(struct device_lock *lock)
{
    if (!lock->is_open)
        return;
    descriptor_close(&lock->device);
    descriptor_close(&lock->gate);
    descriptor_close(&lock->tickets);
    lock->is_open = false;
}

static void wait_announce(struct device_lock *lock)
{
    if (lock->on_wait)
        lock->on_wait();
    lock->on_wait = NULL;
}

static bool lock_apply(struct device_lock *lock, int descriptor, int operation)
{
    if (flock(descriptor, operation | LOCK_NB) == 0)
        return true;
    wait_announce(lock);
    while (flock(descriptor, operation) != 0)
        if (errno != EINTR)
            return false;
    return true;
}

static bool device_take(struct device_lock *lock, int operation)
{
    return lock_apply(lock, lock->gate, operation) && lock_apply(lock, lock->device, operation) &&
           lock_apply(lock, lock->gate, LOCK_UN);
}

/* An earlier ticket may come while we wait for the device, which then goes to that one first. */
static bool turn_try(struct device_lock *lock, double due, double as_of, bool *has_turn)
{
    if (!ticket_is_next(lock->tickets, due, as_of, has_turn))
        return false;
    if (!*has_turn)
        return true;
    return device_take(lock, LOCK_EX) && ticket_is_next(lock->tickets, due, as_of, has_turn) &&
           (*has_turn || lock_apply(lock, lock->device, LOCK_UN));
}

/* Only the time that we give way makes others' tickets overdue, and not a long hold that we all
 * have to wait for. */
static bool device_take_in_turn(struct device_lock *lock)
{
    double as_of = clock_seconds();
    double due = as_of + GIVING_WAY_FACTOR * lock->last_exclusive_seconds;
    bool ok = ticket_take(lock->tickets, due), has_turn = false;
    while (ok && (ok = turn_try(lock, due, as_of, &has_turn)) && !has_turn) {
        wait_announce(lock);
        double before = clock_seconds();
        (void)nanosleep(&(struct timespec){.tv_nsec = NAP_NANOSECONDS}, NULL);
        as_of += clock_seconds() - before;
    }
    return ticket_drop(lock->tickets) && ok;
}

bool device_lock_set(struct device_lock *lock, enum lock_mode mode, struct error *error)
{
    if (mode == lock->mode)
        return true;
    if (lock->mode == HOLD_EXCLUSIVE) {
        lock->last_exclusive_seconds = clock_seconds() - lock->held_since;
        lock->all_exclusive_seconds += lock->last_exclusive_seconds;
    }
    bool ok = lock_apply(lock, lock->device, LOCK_UN);
    if (ok && mode == HOLD_EXCLUSIVE && lock->favours_short_holds)
        ok = device_take_in_turn(lock);
    else if (ok && mode != HOLD_NOTHING)
        ok = device_take(lock, mode == HOLD_SHARED ? LOCK_SH : LOCK_EX);
    lock->mode = ok ? mode : HOLD_NOTHING;
    lock->held_since = clock_seconds();
    return ok || error_system(error, "cannot lock the device: %s", strerror(errno));
}

bool device_lock_is_wanted(struct device_lock *lock)
{
    struct error error;
    bool alone =
        device_lock_set(lock, HOLD_NOTHING, &error) && flock(lock->device, LOCK_EX | LOCK_NB) == 0;
    return flock(lock->device, LOCK_UN) != 0 || !alone;
}
