/* One lock for each device, shared by every harness on the machine, whoever runs it. It is a few
 * files in /tmp, or in GEMMGRADE_LOCK_DIR, and ends with the process that holds it.
 *
 * Harnesses take it in the order in which they come, except that all who wait to share it go in
 * together. See `favours_short_holds` for another order. */
#pragma once

#include "harness/base/error.h"

enum lock_mode {
    HOLD_NOTHING,
    HOLD_SHARED,
    HOLD_EXCLUSIVE
};

struct device_lock {
    bool is_open;
    /* The longer a harness last had the device alone, the longer it lets others go first. So a
     * short launch waits for one slow kernel and not for each, and slow kernels fill the time that
     * the others leave. Waiting then wakes a core often, which would disturb a CPU's times. */
    bool favours_short_holds;
    int tickets; /* the file that keeps that order */
    /* Held while waiting for the device, in the same mode. Once a timing has the gate, no new
     * sharer can come in ahead of it. */
    int gate;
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
