/* One lock for each device, shared by every harness on the machine, whoever runs it. It is a few
 * files in /tmp, or in GEMMGRADE_LOCK_DIR, and ends with the process that holds it.
 *
 * Harnesses take it in the order in which they come, but those whose holds are long first queue
 * among themselves. A short launch therefore waits for one slow kernel, and not for each of them.
 */
#pragma once

#include "harness/base/error.h"

enum lock_mode {
    HOLD_NOTHING,
    HOLD_SHARED,
    HOLD_EXCLUSIVE
};

struct device_lock {
    bool is_open;
    int slow_queue; /* held throughout by a harness whose last exclusive hold was long */
    int gate;       /* held while waiting, so that a stream of sharers cannot starve a timing */
    int device;
    enum lock_mode mode;
    double held_since;
    double last_exclusive_seconds, all_exclusive_seconds;
    void (*on_wait)(void); /* if set, called the first time that the lock is not free */
};

bool device_lock_open(struct device_lock *lock, const char *identity, struct error *error);
void device_lock_close(struct device_lock *lock);

/* Lets go of what is held, then waits as long as it takes. */
bool device_lock_set(struct device_lock *lock, enum lock_mode mode, struct error *error);

/* Lets go of what is held, and says whether anyone else holds the lock. */
bool device_lock_is_wanted(struct device_lock *lock);
