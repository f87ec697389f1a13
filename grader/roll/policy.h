/* Everything that staff decide: the assignment, and the sheets that a run has copies of. */
#pragma once

#include "grader/roll/late.h"
#include "grader/sheet/roster.h"
#include "grader/sheet/times.h"
#include "grader/store/store.h"

/* By copy; "" where there is none. With no assignment, the built-in one serves. */
struct policy_paths {
    struct store_path of[COPY_COUNT];
    bool from_first_release[COPY_COUNT]; /* see store_copy_is_from_first_release */
    const char *encoding;                /* of the sheets: see text_from_bytes */
};

/* The copies that the run folder has. */
void policy_paths_in(const struct store *store, struct policy_paths *paths);

struct policy {
    struct assignment assignment;
    struct late_rule late;
    struct late_rule sections[LATE_SECTIONS_MOST]; /* by assignment.late.sections */
    struct roster roster;
    struct overrides overrides;
    struct roster sheet_students; /* the site's grade sheet, read as a roster */
    struct times sheet_times;
    struct times times;
    GPtrArray *warnings; /* of char *: what reading the sheets had to assume */
};

/* Free the policy whether or not this succeeds. */
bool policy_load(const struct policy_paths *paths, struct policy *policy, struct error *error);
void policy_free(struct policy *policy);

/* Says which of the assignment's sections a roster's cell names, and returns how many. Canvas lists
 * all of a student's sections in one cell, as "Lecture 1 and Lab B". */
size_t policy_sections(const struct policy *policy, const char *cell,
                       bool named[LATE_SECTIONS_MOST]);

/* A student's rule before any extension: that of their most generous section. `entry` may be NULL.
 */
struct late_rule policy_rule_for(const struct policy *policy, const struct roster_entry *entry);
