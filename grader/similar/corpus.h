/* Reads the code to compare into a list made by documents_new. Add the class first. */
#pragma once

#include "grader/score/gradebook.h"
#include "grader/similar/document.h"

/* The attempt that counts for each student who handed in a kernel, in order of id. A team's is
 * added once, under its first student. */
bool corpus_add_class(GPtrArray *documents, const struct gradebook *book, struct error *error);

/* `path` is a run folder, anything that `grade` takes, or one .cl file. It must outlive the list.
 */
bool corpus_add_against(GPtrArray *documents, const char *path, const char *encoding,
                        struct error *error);

/* A skeleton of the course's own. */
bool corpus_add_skeleton(GPtrArray *documents, const char *path, struct error *error);

/* The reference kernels and the built-in skeleton. */
bool corpus_add_built_in(GPtrArray *documents, struct error *error);
