/* A board's public entries: one for each student or team, ranked, and held while it is frozen. */
#pragma once

#include "grader/api/upload_body.h"
#include "grader/score/rank.h"
#include "grader/server/db/database.h"

struct entries {
    struct board_head head;
    struct timestamp frozen; /* since when, or "" */
    struct contender
        *entries; /* best first, the unranked last; each record is a row with "cases" */
    size_t count, ranked;
    cJSON *rows; /* NULL if there is no such board */
};

/* Free `entries` whether or not this succeeds. */
bool entries_load(struct database *database, const char *board, struct entries *entries,
                  struct error *error);
void entries_free(struct entries *entries);

/* Keeps the entries as they are now, unless the board is frozen already. */
bool entries_freeze(struct database *database, const char *board, struct error *error);
