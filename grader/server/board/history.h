/* Each student's attempts as the server keeps them, and the one that the board shows. */
#pragma once

#include "grader/api/upload_body.h"
#include "grader/server/db/database.h"

struct history_change {
    int64_t key; /* the student's row */
    const struct upload_student *student;
    const char *setup;
    struct timestamp now;
};

/* The student's history replaces what the server had. If they come with none, their graded attempt
 * is added to it. */
bool history_store(struct database *database, const struct history_change *change,
                   struct error *error);

/* Sets the column `shown` of each of the board's students for whom it is null, by attempt_choose.
 * Whoever changes what the choice rests on makes it null, and calls this before committing. */
bool histories_choose(struct database *database, const char *board, struct error *error);
