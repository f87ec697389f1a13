/* One student's grade, as a pure function of their place on the roll and their results. */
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
    REVIEW_UNMARKED,
    REVIEW_UNUSABLE,
    REVIEW_NOT_IN_ROSTER,
    REVIEW_INTAKE_CHOICE,
    REVIEW_ATTACHED,
    REVIEW_STAFF_CHOICE,
    REVIEW_LATE_UNKNOWN,
    REVIEW_LATE_DISPUTED,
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

#define AWAITS_GPU "CUDA is scored in full only on an NVIDIA GPU"

/* What one source earns, whoever handed it in and whenever. */
struct measurement {
    struct hash source;   /* "" for an attempt with no kernel */
    const char *label;    /* the id of a student who handed it in */
    bool awaits_gpu;      /* it is CUDA, of which a CPU could not judge every case */
    bool is_needed;       /* a grade or a rank rests on it, so it must be measured */
    enum verdict verdict; /* `missing` with no kernel, `system-error` if not measured */
    const char *message;  /* one line, safe to show to the student */
    int64_t measured;
    bool proposed;       /* its result is a regrade's, not applied yet */
    bool inspection_off; /* it was measured with --no-inspect */
    bool review[REVIEW_COUNT];
    struct tally groups[GROUP_COUNT];
    double points; /* NAN until it and the baseline are measured */
    double baseline_share;
    struct speed speed;   /* NAN unless every timed case passed */
    struct speed timed[]; /* by gradebook.timed; NAN where the case did not pass */
};

/* One that is not measured, or has no kernel if `source` is "". Free it with g_free. */
struct measurement *measurement_new(struct hash source, size_t timed_count);

/* Takes in a result that is no system error, and the points that it was awarded if it can be scored
 * (else NULL). The caller sets the message and `timed`. */
void measurement_take(struct measurement *measurement, const struct result *result,
                      const struct record *record, const struct points *points);

bool measurement_has_result(const struct measurement *measurement);

struct graded_attempt {
    const struct attempt *attempt;
    struct attempt_facts facts; /* its merit is its GFLOP/s if it may be ranked, else NAN */
    struct lateness late;
    const struct measurement *measurement;
    double score; /* the kernel's points after the late penalty, or NAN */
};

struct graded_attempt attempt_grade(const struct dated_attempt *dated, const struct late_rule *rule,
                                    const struct measurement *measurement);

/* Text is never NULL, and lives as long as the gradebook. It comes from users: escape it.
 * A moment (see date.h) is TIME_NONE if there is none. */
struct grade {
    const char *id;
    const char *name;      /* from the roster, else from the download, else "" */
    const char *nickname;  /* or "" */
    const char *team;      /* or "" */
    const char *section;   /* or "" */
    enum site site;        /* of the download */
    const char *site_id;   /* what the download calls the student, or "" */
    const char *site_team; /* what it calls the team that handed in together, or "" */
    bool off_board;        /* asked to be left off the public board */

    enum grade_state state;
    enum verdict verdict; /* `missing` with no kernel, `system-error` if not measured */
    const char *message;  /* one line, safe to show to the student */
    const char *origin;   /* where the kernel lay in the download, or "" */
    struct hash source;   /* "" with no kernel */
    int64_t submitted;
    bool marked_late; /* by the course site */
    int64_t measured;
    bool proposed; /* its result is a regrade's, not applied yet */

    /* Oldest first, and the same for teammates. It leaves out attempts that staff withdrew, and
     * those from the queue that have yet to be measured. */
    const struct graded_attempt *history;
    size_t history_count;

    /* The board's rule may rank another attempt than the one that is graded. The speeds are those
     * of the ranked attempt, or with none, of the graded one. */
    const struct graded_attempt *ranked; /* NULL for the unranked */
    int rank;                            /* from 1; 0 for the unranked */
    struct speed speed;                  /* NAN unless every timed case passed */
    const struct speed *timed;           /* as in struct measurement */
    double baseline_share;               /* or NAN */

    struct tally groups[GROUP_COUNT];
    double points;            /* the kernel's, before the late rule; NAN if not measured */
    double marks[PARTS_MOST]; /* by the assignment's parts; NAN if not marked yet */
    struct lateness late;
    double penalty;      /* the points that the late rule takes */
    double adjust;       /* the points that staff add after the penalty */
    const char *comment; /* from staff to the student, or "" */
    double override;     /* the score that staff set, or NAN */
    const char *reason;  /* for an override, extension or excusal, or "" */
    double score;        /* final, to two decimals; NAN if there is none, which is not a zero */
    double maximum;

    bool review[REVIEW_COUNT];
    const char *notes; /* what intake chose or refused, as lines that end in "\n", or "" */
};

/* Starts the grade with who the student is and what staff gave them. Its text points into the
 * student and into `texts`. */
void grade_begin(struct grade *grade, const struct student *student,
                 const struct assignment *assignment, GStringChunk *texts);

/* What `counts: best` compares the student's attempts by. */
double grade_merit_of(const struct grade *grade, const struct assignment *assignment,
                      const struct graded_attempt *attempt);

/* Scores the student's chosen attempt, of which this is the measurement, and finds the attempt to
 * rank in the grade's history. */
void grade_finish(struct grade *grade, const struct student *student,
                  const struct assignment *assignment, const struct measurement *measurement);

/* The sum of the marks given so far. */
double grade_marks(const struct grade *grade, const struct assignment *assignment);

/* What the late penalty is a fraction of, for a kernel that earned these points. */
double grade_penalty_base(const struct grade *grade, const struct assignment *assignment,
                          double points);

/* Sets the ranks, a team's once, and sorts best first. */
void grades_rank(struct grade *grades, size_t count);

/* Whether there is a measurement behind it. */
bool grade_has_result(const struct grade *grade);
