/* One student's grade, as a pure function of their place on the roll and their result. */
#pragma once

#include "grader/roll/student.h"
#include "grader/store/results.h"
#include "harness/model/points.h"

enum grade_state {
    GRADE_GRADED,
    GRADE_MISSING,  /* nothing was handed in */
    GRADE_EXCUSED,  /* has no score, whatever was handed in */
    GRADE_UNGRADED, /* not measured yet, or the machine failed: has no score, and is never a zero */
    GRADE_STATE_COUNT,
};
extern const char *const grade_state_names[];

/* Why staff should look at a grade. */
enum review_flag {
    REVIEW_UNMEASURED,
    REVIEW_UNUSABLE,
    REVIEW_NOT_IN_ROSTER,
    REVIEW_INTAKE_CHOICE,
    REVIEW_ATTACHED,
    REVIEW_LATE_UNKNOWN,
    REVIEW_PAST_CUTOFF,
    REVIEW_DISTURBED,
    REVIEW_NOT_INSPECTED,
    REVIEW_POCL_BUG,
    REVIEW_OTHER_KERNELS,
    REVIEW_UNCONFINED,
    REVIEW_COUNT,
};
struct review_text {
    const char *name;    /* "not-inspected" */
    const char *meaning; /* a few words for a person */
};
extern const struct review_text review_texts[REVIEW_COUNT];

/* Text is never NULL, and lives as long as the gradebook. It comes from users: escape it.
 * A moment (see date.h) is TIME_NONE if there is none. */
struct grade {
    const char *id;
    const char *name;     /* from the roster, else from the download, else "" */
    const char *nickname; /* or "" */
    enum site site;       /* of the download */
    const char *site_id;  /* what the download calls the student, or "" */
    bool off_board;       /* asked to be left off the public board */

    enum grade_state state;
    enum verdict verdict; /* `missing` with no kernel, `system-error` if not measured */
    const char *message;  /* one line, safe to show to the student */
    const char *origin;   /* where the kernel lay in the download, or "" */
    struct hash source;   /* "" with no kernel */
    int64_t submitted;
    bool marked_late; /* by the course site */
    int64_t measured;
    bool proposed;       /* its result is a regrade's, not applied yet */
    bool inspection_off; /* it was measured with --no-inspect */

    int rank;           /* from 1; 0 for the unranked */
    struct speed speed; /* NAN unless every timed case passed; even then it may be unranked */
    const struct speed *timed; /* by gradebook.timed; NAN where the case did not pass */
    double baseline_share;     /* or NAN */

    struct tally groups[GROUP_COUNT];
    double points; /* earned, before the late rule; NAN if not measured */
    struct lateness late;
    double penalty;     /* the points that the late rule takes */
    double override;    /* the score that staff set, or NAN */
    const char *reason; /* for an override, extension or excusal, or "" */
    double score;       /* final, to two decimals; NAN if there is none, which is not a zero */
    double maximum;

    bool review[REVIEW_COUNT];
    const char *notes; /* what intake chose or refused, as lines that end in "\n", or "" */
};

/* Starts the grade as missing or ungraded. Its text points into the student. */
void grade_begin(struct grade *grade, const struct student *student, double maximum);

/* Takes in a result that is no system error. The caller sets the message and `timed`. */
void grade_take_result(struct grade *grade, const struct result *result,
                       const struct record *record);

/* Gives it the result's points, which makes it graded. */
void grade_award(struct grade *grade, const struct points *points);

/* Applies the late rule, then the override, which may be NULL. */
void grade_finish(struct grade *grade, const struct override *override);

/* Sets the ranks, and sorts best first. */
void grades_rank(struct grade *grades, size_t count);

/* Whether there is a measurement behind it. */
bool grade_has_result(const struct grade *grade);
