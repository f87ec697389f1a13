/* A file of feedback for each student, in a folder, under the name by which the site takes it back.
 */
#pragma once

#include "grader/export/site_score.h"

/* Makes the folder, and replaces files of the same names. A name that is taken gets a number.
 * `count` is how many files it wrote. */
bool feedback_files_write(const struct gradebook *book, const char *path, size_t *count,
                          struct error *error);
