/* The shape of a grade sheet to fill: who each row is, where the grade goes, and out of what. */
#pragma once

#include "grader/sheet/site.h"
#include "grader/sheet/table.h"

struct form {
    struct table table;
    enum site site;
    int id_column;   /* the site's own id */
    int name_column; /* or -1 */
    int grade_column;
    int maximum_column; /* where each row states its own, else -1 */
    double maximum;     /* where the sheet states one for all, else NAN */
    size_t first_row;   /* of the students */
    int comment_column; /* where the site takes a comment for the student, else -1 */
    bool decimal_comma;
    bool unscaled;
};

struct form_request {
    struct sheet_file file;
    enum site site;           /* plain, Canvas, Moodle or Blackboard */
    const char *column;       /* the grade column's heading, or enough of it; NULL to look for it */
    const char *name, *title; /* the assignment's, to look for it by */
    bool unscaled;            /* scores go in as they are, whatever the sheet's maximum */
};

/* Free `form->table` whether or not this succeeds. */
bool form_load(const struct form_request *request, struct form *form, struct error *error);

/* What the row's grade is out of; NAN if the sheet does not say. */
bool form_maximum(const struct form *form, size_t row, double *maximum, struct error *error);

/* The site's id for the row's student; "" if the row is nobody's. */
const char *form_id(const struct form *form, size_t row);
