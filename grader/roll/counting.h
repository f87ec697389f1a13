/* Decides which of a student's attempts counts. Grades, ranks and the board all ask here. Pure. */
#pragma once

#include "grader/sheet/date.h"
#include "harness/model/assignment.h"

enum attempt_content {
    HOLDS_NOTHING,
    HOLDS_SKELETON,
    HOLDS_KERNEL
};

struct attempt_facts {
    int64_t time; /* TIME_NONE is never past a cut-off, and is older than any time */
    enum attempt_content holds;
    bool staff_chose;
    double merit; /* what KEEP_BEST compares: a score or a speed. NAN if it has none */
};

/* Returns the place of the attempt that counts, or `count` if all came after `cutoff`, which may be
 * TIME_NONE. The attempts are in the order in which they were recorded.
 *
 * One that staff chose counts whenever it came. Otherwise KEEP_BEST takes the highest merit. Among
 * equals, and under KEEP_LATEST, it is the latest of those that hold most. */
size_t attempt_choose(const struct attempt_facts *attempts, size_t count, enum board_keep keep,
                      int64_t cutoff);
