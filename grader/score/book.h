/* A run as one list of grades, best first: its results under the policy that its folder holds now.
 * gradebook.h loads it. */
#pragma once

#include "grader/score/grade.h"

struct gradebook {
    struct store store; /* open for reading */
    struct assignment assignment;
    const struct roster *roster; /* empty if the run has none */
    struct device device;
    struct hash setup;   /* the key of the results that count */
    struct hash edition; /* of the assignment and the device, from gradebook_load_public */
    const struct baseline *baseline;           /* NULL if it has yet to be measured */
    bool baseline_stated;                      /* by the assignment, not measured in this run */
    int64_t baseline_measured;                 /* TIME_NONE if it is stated */
    bool reference_is_timed;                   /* in this run, even if the baseline is stated */
    int64_t measured;                          /* the latest result that counts */
    const struct test_case *timed[CASES_MOST]; /* this device's; hidden ones too */
    size_t timed_count;
    double maximum;          /* this device's cases, and the parts */
    GPtrArray *measurements; /* of struct measurement: one for each source that was handed in */
    struct grade *grades;    /* the ranked by speed, then the rest by score and id */
    size_t count;
    GPtrArray *warnings; /* of char *: edits that call for new measurements, unmatched rows */
    const GPtrArray *intake_notes; /* of char *: files of the download that belong to nobody */
    struct gradebook_inner *inner;
};
