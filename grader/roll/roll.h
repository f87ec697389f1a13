/* The class roll: joins the roster, the attempts, the times and the overrides, and decides which
 * attempt counts for each student. It needs no result, and touches no file, so where the best
 * attempt counts it takes the latest until the gradebook has scored them. */
#pragma once

#include "grader/roll/policy.h"
#include "grader/roll/student.h"

/* It points into the policy and the manifest, which must outlive it. */
struct roll {
    const struct policy *policy;
    GPtrArray *students; /* of struct student, by id */
    GPtrArray *warnings; /* of char * */
    GHashTable *teams;   /* see teams_gather */
    GStringChunk *texts; /* the students' ids and names that only a site's files give */
    GHashTable *by_id;
    GHashTable *by_key;
    GHashTable *by_site[SITE_COUNT]; /* by what that site's download calls them */
};

/* Free the roll whether or not this succeeds. */
bool roll_call(const struct policy *policy, const struct manifest *manifest, struct roll *roll,
               struct error *error);
void roll_free(struct roll *roll);

/* Writes the listed times into the manifest's attempts that have none, so that an attempt keeps its
 * time when a newer download, and a newer list, follow it. */
void roll_date_attempts(const struct roll *roll);

/* The student whom `site` calls `id`, or NULL. */
struct student *roll_find(const struct roll *roll, enum site site, const char *id);

/* The students of the team that staff mean by this name, or NULL. A student's own id comes before a
 * team's name, and any other id that they have comes after it. */
const GPtrArray *roll_find_team(const struct roll *roll, const char *name);

/* Whether there is a roster, and the student is not on it. */
bool student_is_stranger(const struct roll *roll, const struct student *student);
