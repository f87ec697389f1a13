/* Who handed in what, and when. A manifest lists every attempt that the run knows, under the ids of
 * the download; the roster and the cut-off are applied later, so that they can change. */
#pragma once

#include "grader/store/attempt.h"
#include "grader/store/store.h"

struct manifest {
    GPtrArray *attempts; /* of struct attempt, earlier downloads first */
    GPtrArray *notes;    /* of char *, about the latest download as a whole */
};

struct manifest manifest_empty(void);
void manifest_free(struct manifest *manifest);

/* Moves into `download` what it does not supersede: students whom it lacks, earlier attempts that
 * are dated or precede a LATE mark, and attachments to unchanged files. Returns how many attempts
 * it kept for students it lacks. */
size_t manifest_inherit(struct manifest *download, struct manifest *earlier);

/* Loads the latest, which is empty before the first intake. Free it whatever happens. */
bool manifest_load(const struct store *store, struct manifest *manifest, struct error *error);

/* Adds it under the next number, unless it says what the latest says. */
bool manifest_save(const struct store *store, const struct manifest *manifest, struct error *error);
