/* Staff's changes to one student's attempts. Each edits the book's manifest and stores it as the
 * next, so the book is out of date afterwards. `store` is open for writing. */
#pragma once

#include "grader/score/gradebook.h"

struct amendment {
    const struct store *store;
    const struct gradebook *book;
    const struct grade *grade;
    const char *reason;       /* may be NULL */
    const char *const *paths; /* files that staff give */
    size_t path_count;
    size_t number; /* of an attempt in attempts_write's list, or 0 */
};

/* Appends a numbered list of the attempts of the student and their teammates. */
void attempts_write(const struct gradebook *book, const struct grade *grade, struct buffer *out);

/* Makes the numbered attempt, or else the one that counts now, count whatever else is handed in.
 * Any files given take the place of its own. */
bool amend_choose(const struct amendment *amendment, struct error *error);

/* Makes the numbered attempt count nowhere. */
bool amend_withdraw(const struct amendment *amendment, struct error *error);

/* Takes back every choice and withdrawal. */
bool amend_undo(const struct amendment *amendment, struct error *error);

/* Gives the attempt that counts the first path as its launch.h, or with no path takes that away. */
bool amend_attach(const struct amendment *amendment, struct error *error);
