/* Chooses what of a gradebook leaves the TA's machine: no real name, no source code, nothing of a
 * hidden case, and no nickname unless the board shows nicknames. */
#pragma once

#include "grader/api/upload_body.h"
#include "grader/score/gradebook.h"

/* Fills all but the sequence number, with the students in the order of the book's grades. Free
 * `upload` whether or not this succeeds. */
bool upload_collect(const struct gradebook *book, struct upload *upload, struct error *error);
