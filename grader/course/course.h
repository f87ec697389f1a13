/* A course's own folder: its assignment.json, and beside it the skeleton that students start from.
 */
#pragma once

#include "grader/store/store.h"
#include "harness/base/file.h"
#include "harness/model/assignment.h"

#define COURSE_ASSIGNMENT "assignment.json"
#define COURSE_SKELETON "skeleton.cl"
#define BUILTIN_SKELETON "reference/skeleton.cl"

struct course {
    cJSON *json; /* the assignment as it was written */
    struct assignment assignment;
    GPtrArray *skeleton; /* of struct stored_file: kernel.cl, then its launch.h and headers */
    char skeleton_path[PATH_SIZE]; /* "" for the built-in one */
};

/* Adds the built-in files whose paths start with `from` to a list of struct stored_file. Their
 * names there have `to` in its place. */
void builtins_put(GPtrArray *files, const char *from, const char *to);

/* Copies an assignment's file, for work that later edits must not reach. */
bool assignment_copy(const char *from, const char *to, struct error *error);

/* Writes the default assignment and skeleton into `folder`, which it makes. If either file is
 * there already, it changes nothing. */
bool course_create(const char *folder, struct error *error);

/* `assignment_path` is NULL for the built-in course. Free it whether or not this succeeds. */
bool course_load(const char *assignment_path, struct course *course, struct error *error);
void course_free(struct course *course);
