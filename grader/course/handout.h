/* What goes into the students' archive and into a Gradescope autograder. */
#pragma once

#include "grader/course/course.h"
#include "grader/store/store.h"

/* Both add to a list made by stored_files_new. Neither adds a reference kernel. */
bool handout_gather(const struct course *course, GPtrArray *files, struct error *error);
bool autograder_gather(const struct course *course, GPtrArray *files, struct error *error);
