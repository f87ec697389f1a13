/* A run as one list of grades, best first: its results under the policy that its folder holds now.
 * Loading runs no kernel, and keeps no result in memory. */
#ifndef SCORE_GRADEBOOK_H
#define SCORE_GRADEBOOK_H

#include "grader/roll/late.h"
#include "grader/sheet/roster.h"
#include "grader/store/manifest.h"
#include "harness/model/points.h"

enum grade_state {
    GRADE_GRADED,
    GRADE_MISSING,  /* nothing was handed in */
    GRADE_EXCUSED,  /* has no score, whatever was handed in */
    GRADE_UNGRADED, /* not measured yet, or the machine failed: has no score, and is never a zero */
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

struct gradebook {
    struct store store; /* open for reading */
    struct assignment assignment;
    const struct roster *roster; /* empty if the run has none */
    struct device device;
    struct hash setup;                         /* the key of the results that count */
    const struct baseline *baseline;           /* NULL if it has yet to be measured */
    bool baseline_stated;                      /* by the assignment, not measured in this run */
    int64_t baseline_measured;                 /* TIME_NONE if it is stated */
    int64_t measured;                          /* the latest result that counts */
    const struct test_case *timed[CASES_MOST]; /* this device's; hidden ones too */
    size_t timed_count;
    double maximum;
    struct grade *grades; /* the ranked by speed, then the rest by score and id */
    size_t count;
    GPtrArray *warnings; /* of char *: edits that call for new measurements, unmatched rows */
    const GPtrArray *intake_notes; /* of char *: files of the download that belong to nobody */
    struct gradebook_inner *inner;
};

/* NULL on failure. */
struct gradebook *gradebook_load(const char *run_folder, struct error *error);

/* The same, and prints its warnings on standard error: what a command calls. */
struct gradebook *gradebook_open(const char *run_folder, struct error *error);

/* The same as gradebook_load, as it would be if the results of `regrade` were applied. */
struct gradebook *gradebook_load_proposed(const char *run_folder, struct error *error);

void gradebook_free(struct gradebook *book);

/* Fails, as the machine's fault, if any submission still awaits a measurement. */
bool gradebook_check_whole(const struct gradebook *book, struct error *error);

/* By any of a student's ids, in any letter case where that is not ambiguous. NULL if none. */
const struct grade *gradebook_find(const struct gradebook *book, const char *id);

/* The same, with an error that suggests an id. */
const struct grade *gradebook_require(const struct gradebook *book, const char *id,
                                      struct error *error);

/* The attempt that counts, or NULL, and the manifest that holds it. */
struct attempt *gradebook_attempt(const struct gradebook *book, const struct grade *grade);
const struct manifest *gradebook_manifest(const struct gradebook *book);

/* Whether gradebook_result has anything to load. */
bool grade_has_result(const struct grade *grade);

/* Loads the full result, hidden cases and all. Free it whether or not this succeeds. */
bool gradebook_result(const struct gradebook *book, const struct grade *grade,
                      struct result *result, struct error *error);

/* Appends the text to hand back to a student in any state: the report with hidden cases redacted,
 * the late rule, any override and the score. Needs a cap of FEEDBACK_LONGEST. */
#define FEEDBACK_LONGEST (272 * KIB)
bool gradebook_feedback(const struct gradebook *book, const struct grade *grade, struct buffer *out,
                        struct error *error);

#endif
