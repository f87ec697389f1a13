/* Attempts that come one at a time from the server's queue. Each has a file of its own, so that any
 * number of workers may add them while another command holds the folder for writing. */
#ifndef STORE_QUEUED_H
#define STORE_QUEUED_H

#include "grader/store/attempt.h"
#include "grader/store/store.h"

struct queued_attempt {
    struct attempt *attempt; /* with a job; adding it sets its state and its source */
    const GPtrArray *files;  /* of struct stored_file */
};

/* They and their files are on the disk when this returns. A job that the run has already is left as
 * it was. The store need only be open for reading. */
bool queued_attempts_add(const struct store *store, const struct queued_attempt *list, size_t count,
                         struct error *error);

/* Puts them at the end of `attempts`, by time and then in the order in which they were added. Where
 * the list has a job already, as it does once staff have changed that attempt, its version serves.
 */
bool queued_attempts_load(const struct store *store, GPtrArray *attempts, struct error *error);

#endif
