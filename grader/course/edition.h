/* The editions of an assignment that leave the staff's hands. */
#pragma once

#include "grader/store/carry.h"

enum edition {
    EDITION_STUDENT,    /* no hidden case, no figure for a hidden shape */
    EDITION_GRADESCOPE, /* hidden cases stay; no timed case, and memory that fits its container */
};

/* Gradescope gives a job 768 MB, which the worker shares with the supervisor. */
#define GRADESCOPE_WORKER_MIB 448

/* Appends the edition of the assignment `json` as text. Neither edition names a reference kernel.
 * Fails if the assignment has a mistake, or if no case would be left. */
bool edition_write(const cJSON *json, enum edition edition, struct buffer *out,
                   struct error *error);

/* The students' edition of the assignment in this file, for cJSON_Delete, or NULL. */
cJSON *edition_load(const char *path, struct error *error);

/* Takes every case that is not `kept` out of the JSON of `assignment`. */
bool cases_filter(cJSON *json, const struct assignment *assignment, case_set kept,
                  struct error *error);
