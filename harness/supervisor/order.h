/* What a command asks the supervisor to do. */
#pragma once

#include "harness/model/result.h"

#include <stdint.h>

struct profile_order {
    bool wanted;
    bool untried; /* no case is run, and the kernel is taken to be right */
    /* NULL, or where profile_listing_write appends. With it, the profile is all that is asked for,
     * and the cases are only a trial of the kernel. */
    struct buffer *listing;
};

struct test_order {
    const char *path; /* a kernel, or its folder */
    const struct assignment *assignment;
    const char *device; /* as for device_choose */
    uint64_t seed;
    struct shape shapes[CASES_MOST]; /* if there are any, they replace the assignment's cases */
    size_t shape_count;
    bool groups[GROUP_COUNT]; /* if any is set, only those run */
    bool no_inspection;
    bool require_confinement;
    bool fail_fast;
    /* A student is waiting. Inspections and the profile then run beside the cases even on a CPU,
     * and a speed that tells nothing about the course's GPU is measured only roughly. */
    bool hurried;
    struct profile_order profile;
    /* Called once, perhaps on another thread, as soon as a visible case fails. May be NULL. */
    void (*announce_fault)(const struct finding *fault);
    /* Called the first time that the device is busy. May be NULL. */
    void (*announce_wait)(void);
    /* Called before each case. May be NULL. */
    void (*announce)(const struct test_case *next, size_t done, size_t count,
                     const struct device *device);
};
