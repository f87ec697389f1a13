/* One file of feedback for each student, in a folder. */
#pragma once

#include "grader/score/gradebook.h"

/* "ID.txt", or for a Canvas or Moodle download the name by which that site hands a file back; safe
 * on any system, though two students' may be alike. Free it with g_free. */
char *feedback_file_name(const struct grade *grade);

/* Makes the folder, and replaces files of the same names. A name that is taken gets a number. */
bool feedback_files_write(const struct gradebook *book, const char *folder, struct error *error);
