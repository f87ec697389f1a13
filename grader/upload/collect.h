/* Chooses what of a gradebook leaves the TA's machine: no real name, no source code, nothing of a
 * hidden case, and no nickname unless the board shows nicknames. */
#ifndef UPLOAD_COLLECT_H
#define UPLOAD_COLLECT_H

#include "grader/score/gradebook.h"
#include "grader/server/upload_body.h"

/* Fills all but the sequence number. Free `upload` whether or not this succeeds. */
bool upload_collect(const struct gradebook *book, struct upload *upload, struct error *error);

#endif
