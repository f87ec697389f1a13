/* The names of feedback files. They are safe on any system, though two may be alike. Free them with
 * g_free. */
#pragma once

#include "grader/score/grade.h"

/* "ID.txt". */
char *feedback_own_name(const struct grade *grade);

struct site_feedback {
    char *name;     /* NULL if the site takes no file back */
    bool is_shared; /* the site hands it to the whole team */
};

/* The name by which Canvas or Moodle takes back a file on the graded attempt. Canvas shows that
 * file under the name of the student's own, so where that was an archive, this is one of the same
 * kind. */
struct site_feedback feedback_site_name(const struct grade *grade, const struct attempt *attempt);
