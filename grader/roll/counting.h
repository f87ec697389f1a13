/* Decides which of a student's attempts counts. Pure. */
#pragma once

#include "grader/sheet/date.h"

enum holding {
    HOLDS_NOTHING,
    HOLDS_SKELETON,
    HOLDS_KERNEL
};

struct attempt_facts {
    int64_t time; /* TIME_NONE is never past a cut-off, and is older than any time */
    enum holding holds;
};

/* The latest at or before `cutoff` (TIME_NONE for none), preferring those that hold most, and of
 * equals the last. Returns `count` if all came after it. */
size_t attempt_choose(const struct attempt_facts *attempts, size_t count, int64_t cutoff);
