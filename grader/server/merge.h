/* Takes an upload into a board, whole or not at all.
 *
 * An upload adds and updates the students that it names, and leaves the others as they are. A
 * student's pseudonym and private link are made once, here, so they outlive any run folder. */
#ifndef SERVER_MERGE_H
#define SERVER_MERGE_H

#include "grader/server/database.h"
#include "grader/server/upload_body.h"

struct merge {
    const char *board;
    const struct upload *upload;
    struct secret digest; /* of the body, to know a repeat by */
    bool force;           /* take it though it is older, or from another device */
};

struct merge_outcome {
    bool conflict; /* it was refused as older, or from another device; the error says which */
    bool repeated; /* the board's last upload was the very same */
    int stored;
    int forgotten; /* students passed over because staff deleted them */
};

bool merge_upload(struct database *database, const struct merge *merge,
                  struct merge_outcome *outcome, struct error *error);

#endif
