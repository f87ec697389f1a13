/* Takes an upload into a board, whole or not at all.
 *
 * An upload adds and updates the students that it names, and deletes nobody. A student's pseudonym
 * and private link are made once, here, so they outlive any run folder. */
#pragma once

#include "grader/api/upload_body.h"
#include "grader/server/db/database.h"

struct merge {
    const char *board;
    const struct upload *upload;
    struct secret digest; /* of the body, to know a repeat by */
    bool force;           /* take it though it is older, or from another device */
};

struct merge_outcome {
    bool conflict; /* it was refused as older, or from another device; the error says which */
    struct receipt receipt;
};

bool merge_upload(struct database *database, const struct merge *merge,
                  struct merge_outcome *outcome, struct error *error);
