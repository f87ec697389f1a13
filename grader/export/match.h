/* Decides whose grade belongs in each row of a sheet. Pure.
 *
 * The site's own id decides first. Rows left over may match by another id that they hold, and in
 * Moodle's sheet, whose ids change with each assignment, by a name that nobody shares. */
#pragma once

#include "grader/export/form.h"
#include "grader/score/gradebook.h"

struct row_match {
    const struct grade *grade; /* or NULL */
    bool by_name;
};

struct matches {
    struct row_match *rows; /* by the table's rows */
    bool *placed;           /* by the gradebook's grades */
};

struct matches matches_find(const struct form *form, const struct gradebook *book);
void matches_free(struct matches *matches);

/* Fails if Moodle's worksheet shows that what the run takes for a student is a team. */
bool matches_check_teams(const struct form *form, const struct gradebook *book,
                         struct error *error);
