/* One student on the roll: what they handed in, which attempt counts, and when it came. Pure. */
#pragma once

#include "grader/roll/late.h"
#include "grader/sheet/roster.h"
#include "grader/store/manifest.h"

struct student {
    char *id;
    const char *name;
    const struct roster_entry *entry; /* NULL if the roster lacks them */
    const struct override *override;  /* or NULL */
    GPtrArray *attempts;              /* all of theirs */
    struct attempt *chosen;           /* the one that counts, or NULL */
    int64_t submitted;                /* when that was handed in */
    struct lateness late;
    GString *notes;      /* lines that end in "\n" */
    bool doubtful;       /* something had to be guessed */
    int64_t listed_time; /* from the sheet or the file of times */
};

/* These take a student with at least one attempt. */

/* The attempt that a listed time belongs to: the latest, which is the last if that has no time. */
struct attempt *student_latest(const struct student *student, const char *zone);

/* Sets the attempt that counts and its time, and notes why any later one does not. */
void student_choose(struct student *student, const struct late_rule *rule);
