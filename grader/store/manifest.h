/* Who handed in what, and when. A manifest lists every attempt that the run knows, under the ids of
 * the download; the roster and the cut-off are applied later, so that they can change. */
#pragma once

#include "grader/store/attempt.h"
#include "grader/store/store.h"

struct manifest {
    GPtrArray *attempts; /* of struct attempt, earlier downloads first, and the queue's last */
    GPtrArray *notes;    /* of char *, about the latest download as a whole */
};

struct manifest manifest_empty(void);
void manifest_free(struct manifest *manifest);

/* Moves into `download` the earlier attempts that it does not repeat, and gives those that it does
 * repeat their attachments and decisions. Returns how many it kept for students whom it lacks. */
size_t manifest_inherit(struct manifest *download, struct manifest *earlier, bool encoding_changed);

/* Loads the latest, which is empty before the first intake. Free it whatever happens. */
bool manifest_load(const struct store *store, struct manifest *manifest, struct error *error);

/* The same, for a caller who adds the queue's attempts with queued_attempts_load. */
bool manifest_load_intakes(const struct store *store, struct manifest *manifest,
                           struct error *error);

/* Stores how it differs from the latest, if it does, under the next number. */
bool manifest_save(const struct store *store, const struct manifest *manifest, struct error *error);
