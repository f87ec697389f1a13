/* The late rule, as arithmetic on moments (see date.h). */
#pragma once

#include "grader/sheet/overrides.h"
#include "harness/model/assignment.h"

struct late_rule {
    int64_t due, cutoff; /* either may be TIME_NONE */
    int64_t grace_seconds;
    double penalty_per_day;
    const char *zone; /* whose clocks count the days; it points into the policy */
    int free_days;
};

/* Errors name the assignment's key. */
bool late_rule_read(const struct late_policy *policy, struct late_rule *rule, struct error *error);

/* The rule of one of the policy's sections. A date that it leaves out is the common one, except
 * that the cut-off moves with the due date. */
bool late_rule_read_section(const struct late_rule *common, const struct section_dates *section,
                            struct late_rule *rule, struct error *error);

/* The rule for a student with this override. An extension moves the cut-off as far as the due
 * date, and neither of them back. */
struct late_rule late_rule_extended(const struct late_rule *rule, const struct override *override);

/* Makes `rule` as generous as `other` wherever that is more so. Returns whether they differed. */
bool late_rule_widen(struct late_rule *rule, const struct late_rule *other);

/* The last moment at which work is taken, grace included, or TIME_NONE. */
int64_t late_rule_closing(const struct late_rule *rule);

struct lateness {
    int64_t due, cutoff; /* this student's, with any extension */
    int64_t closing;     /* as late_rule_closing gives it */
    int days;            /* days begun since the due date; 0 within the grace */
    int free_days;       /* that the student has */
    int free_days_used;  /* those of the days late that cost nothing */
    bool past_cutoff;    /* the whole score is lost, and the entry is not ranked */
    double fraction;     /* of the points, that is lost */
};

/* Work with no time is never late. */
struct lateness lateness_of(const struct late_rule *rule, int64_t submitted);

/* "2 days", "past cut-off", "LATE" if only the course site's mark says so, or "". */
struct short_text lateness_shown(const struct lateness *late, bool only_marked);
