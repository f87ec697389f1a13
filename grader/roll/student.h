/* Decides which of a student's attempts counts, and when it came. Pure. */
#ifndef ROLL_STUDENT_H
#define ROLL_STUDENT_H

#include "grader/roll/roll.h"

enum holding {
    HOLDS_NOTHING,
    HOLDS_SKELETON,
    HOLDS_KERNEL
};

struct attempt_stamp {
    int64_t time; /* TIME_NONE is never past a cut-off, and is older than any time */
    enum holding holds;
};

/* The latest at or before `cutoff` (TIME_NONE for none), preferring those that hold most, and of
 * equals the last. Returns `count` if all came after it. */
size_t attempt_choose(const struct attempt_stamp *stamps, size_t count, int64_t cutoff);

/* These take a member with at least one attempt. */

/* The attempt that a listed time belongs to: the latest, which is the last if that has no time. */
struct attempt *member_latest(const struct member *member, const char *zone);

/* Sets the attempt that counts and its time, and notes why any later one does not. */
void member_choose(struct member *member, const struct late_rule *rule);

#endif
