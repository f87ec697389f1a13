/* A run as one list of grades, best first: its results under the policy that its folder holds now.
 * Loading runs no kernel, and keeps no result in memory. */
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

/* NULL on failure. */
struct gradebook *gradebook_load(const char *run_folder, struct error *error);

/* The same, and prints its warnings on standard error: what a command calls. */
struct gradebook *gradebook_open(const char *run_folder, struct error *error);

/* The same as gradebook_load, as it would be if the results of `regrade` were applied. */
struct gradebook *gradebook_load_proposed(const char *run_folder, struct error *error);

/* For a process that loads a few students again and again. */
struct student_selection {
    GHashTable *ids;  /* a set; their teammates come too. NULL is everybody */
    GHashTable *seen; /* kept between loads, as the `ids` of a struct queued_filter */
};

/* The same as gradebook_load, with the cases and limits that were measured last, if they have been
 * edited since. */
struct gradebook *gradebook_load_last_measured(const char *run_folder, struct error *error);

/* The same as gradebook_load, under the students' edition of the assignment: nothing in it depends
 * on a hidden case. `selection` may be NULL. */
struct gradebook *gradebook_load_public(const char *run_folder,
                                        const struct student_selection *selection,
                                        struct error *error);

void gradebook_free(struct gradebook *book);

/* Fails, as the machine's fault, if any score still awaits a measurement. */
bool gradebook_check_whole(const struct gradebook *book, struct error *error);

/* By any of a student's ids, in any letter case where that is not ambiguous. A team's name gives
 * the first of its students. NULL if none. */
const struct grade *gradebook_find(const struct gradebook *book, const char *id);

/* The same, with an error that suggests an id. */
const struct grade *gradebook_require(const struct gradebook *book, const char *id,
                                      struct error *error);

/* NULL if no attempt in any history has this source. */
const struct measurement *gradebook_measurement(const struct gradebook *book, struct hash source);

/* The attempt that counts, or NULL, and the manifest that holds it. */
struct attempt *gradebook_attempt(const struct gradebook *book, const struct grade *grade);
const struct manifest *gradebook_manifest(const struct gradebook *book);

/* All the attempts of a student and of their teammates, withdrawn ones too, in the manifest's
 * order. Free the list with g_ptr_array_unref. */
GPtrArray *gradebook_all_attempts(const struct gradebook *book, const struct grade *grade);

/* Loads the full result, hidden cases and all. Free it whether or not this succeeds. */
bool gradebook_result(const struct gradebook *book, const struct grade *grade,
                      struct result *result, struct error *error);

/* The same, for the result that counts of any source. */
bool gradebook_source_result(const struct gradebook *book, struct hash source,
                             struct result *result, struct error *error);
