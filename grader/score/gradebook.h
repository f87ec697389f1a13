/* A run as one list of grades, best first: its results under the policy that its folder holds now.
 * Loading runs no kernel, and keeps no result in memory. */
#pragma once

#include "grader/score/grade.h"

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

/* Loads the full result, hidden cases and all. Free it whether or not this succeeds. */
bool gradebook_result(const struct gradebook *book, const struct grade *grade,
                      struct result *result, struct error *error);
