/* Takes an upload into a board, whole or not at all. It adds and updates the students that it
 * names, and deletes nobody. */
#pragma once

#include "grader/api/upload_body.h"
#include "grader/server/db/database.h"

struct merge {
    const char *board;
    const struct upload *upload;
    struct secret digest; /* of the body, to know a repeat by */
    bool force;           /* take it in spite of any conflict */
};

struct merge_outcome {
    bool conflict; /* it was refused as a conflict; the error says why */
    struct receipt receipt;
};

bool merge_upload(struct database *database, const struct merge *merge,
                  struct merge_outcome *outcome, struct error *error);
