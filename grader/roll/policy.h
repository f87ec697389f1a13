/* Everything that staff decide: the assignment, and the sheets that a run has copies of. */
#pragma once

#include "grader/roll/late.h"
#include "grader/sheet/roster.h"
#include "grader/sheet/times.h"
#include "grader/store/store.h"

/* By copy; "" where there is none. With no assignment, the built-in one serves. */
struct policy_paths {
    struct store_path of[COPY_COUNT];
    const char *encoding; /* of the sheets: see text_from_bytes */
};

/* The copies that the run folder has. */
void policy_paths_in(const struct store *store, struct policy_paths *paths);

struct policy {
    struct assignment assignment;
    struct late_rule late;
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
