/* Makes a run folder into a numbered upload.
 *
 * Where there is a queue, students can try kernels at will, so the board must tell them nothing of
 * a hidden case. Until `release_hidden` it is made from the public cases alone. */
#pragma once

#include "grader/api/upload_body.h"
#include "grader/score/gradebook.h"

struct publication {
    struct gradebook *book; /* that the upload's grades come from */
    struct upload upload;
};

/* Free the publication whether or not these succeed. The same content gets the same number. */

/* The whole class, with their grades. */
bool publication_for_staff(const char *run, struct publication *publication, struct error *error);

/* For a worker: an excerpt of some students, or the whole class. It has
 * the grade only of a student in an excerpt whose graded attempt came by the queue, since when to
 * show any other is for staff to decide. */
bool publication_for_queue(const struct store *store, const struct student_selection *selection,
                           struct publication *publication, struct error *error);

void publication_free(struct publication *publication);
