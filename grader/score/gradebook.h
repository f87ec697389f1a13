/* Loads a run folder's gradebook, and finds things in it. Loading runs no kernel, and keeps no
 * result in memory. */
#pragma once

#include "grader/score/book.h"

/* NULL on failure. */
struct gradebook *gradebook_load(const char *run_folder, struct error *error);

/* The same, and prints its warnings on standard error: what a command calls. */
struct gradebook *gradebook_open(const char *run_folder, struct error *error);

/* The same as gradebook_load, as it would be if the results of `regrade` were applied. */
struct gradebook *gradebook_load_proposed(const char *run_folder, struct error *error);

/* The same as gradebook_load, with the cases and limits that were measured last, if they have been
 * edited since. */
struct gradebook *gradebook_load_last_measured(const char *run_folder, struct error *error);

/* For a process that loads a few students again and again. */
struct student_selection {
    GHashTable *ids;  /* a set; their teammates come too. NULL is everybody */
    GHashTable *seen; /* kept between loads, as the `ids` of a struct queued_filter */
};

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
