/* One student on the roll: what they handed in, which attempt counts, and when it came. Pure. */
#pragma once

#include "grader/roll/counting.h"
#include "grader/roll/late.h"
#include "grader/sheet/roster.h"
#include "grader/store/manifest.h"

/* An attempt with the time that it is judged by. */
struct dated_attempt {
    struct attempt *attempt;
    struct attempt_facts facts; /* its merit is its score, once the gradebook has set that */
    bool time_is_bound;         /* it has no time of its own, and takes that of a later attempt */
    bool time_is_stale;         /* its listed time was already that of an earlier file */
};

struct student {
    char *id;
    const char *name;
    const struct roster_entry *entry; /* NULL if the roster lacks them */
    const char *team;                 /* "" if they work alone */
    const char *site_team; /* their team as the site of their last download has it, or "" */
    const char *site_id; /* that site's id for them, "" if it is not known; NULL with no download */
    enum site site;
    const struct override *override;      /* or NULL */
    const struct override *team_override; /* a row under their team's name, or NULL */
    GArray *attempts;                     /* their own, as recorded: see student_attempt */
    int64_t listed_time;                  /* from the sheet or the file of times */
    GString *notes; /* what had to be guessed about who they are, as lines that end in "\n" */

    /* A team's students all have the same of these. */
    GArray *history; /* of struct dated_attempt, oldest first, without the withdrawn */
    struct late_rule rule;
    const struct dated_attempt *chosen; /* the one that is graded, or NULL */
    struct lateness late;               /* of that one */
};

/* Adds one of their own attempts, with the time that it bears itself. */
void student_take_attempt(struct student *student, struct attempt *attempt, const char *zone);
const struct dated_attempt *student_attempt(const struct student *student, size_t place);

/* The attempt that a listed time belongs to: the latest of those from a download, which is the last
 * if that has no time. NULL if there is none. */
const struct dated_attempt *student_latest(const struct student *student);

/* Adds the student's own attempts to a history, each with the time that it is judged by. */
void student_date_attempts(const struct student *student, GArray *history);

/* Sets `chosen` and `late`. If every attempt came after the cut-off, one is chosen all the same, so
 * that an extension needs no second measurement. */
void student_choose(struct student *student, enum board_keep counts);

/* When the chosen attempt came, or TIME_NONE. */
int64_t student_submitted(const struct student *student);

/* Appends the student's notes, and why the chosen attempt counts and no other, as lines. Returns
 * whether anything in them was a guess. */
bool student_explain(const struct student *student, enum board_keep counts, GString *notes);
