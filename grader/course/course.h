/* A course's own folder: its assignment.json, and beside it the skeletons that students start from.
 */
#pragma once

#include "grader/base/builtin.h"
#include "grader/store/store.h"
#include "harness/base/file.h"
#include "harness/model/assignment.h"

#define COURSE_ASSIGNMENT "assignment.json"

struct skeleton {
    GPtrArray *files;     /* of struct stored_file: the kernel, then its launch.h and headers */
    char path[PATH_SIZE]; /* "" for the built-in one */
};

struct course {
    cJSON *json; /* the assignment as it was written */
    struct assignment assignment;
    struct skeleton skeletons[LANGUAGE_COUNT]; /* empty for a language that is not accepted */
};

/* Adds the built-in files whose paths start with `from` to a list of struct stored_file. Their
 * names there have `to` in its place. */
void builtins_put(GPtrArray *files, const char *from, const char *to);

const struct builtin_file *builtin_skeleton(const struct language *language);

/* Whether a share of the baseline is so large that it may have been meant as a percentage. */
bool course_doubt_thresholds(const struct assignment *assignment, struct error *doubt);

/* Fails if no kernel could reach such a share. */
bool course_check_thresholds(const struct assignment *assignment, struct error *error);

/* Writes the default assignment and its skeletons into `folder`, which it makes. If any of those
 * files is there already, it changes nothing. With `only`, the course has that one language.
 * `cuda` may be NULL. */
bool course_create(const char *folder, const struct language *only, const struct cuda_setup *cuda,
                   struct error *error);

/* `assignment_path` is NULL for the built-in course. Free it whether or not this succeeds. */
bool course_load(const char *assignment_path, struct course *course, struct error *error);
void course_free(struct course *course);
