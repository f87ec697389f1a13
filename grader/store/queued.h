/* Attempts that come one at a time from the server's queue. Each has a file of its own, so that any
 * number of workers may add them while another command holds the folder for writing. */
#pragma once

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

/* A term leaves thousands of these files, and a worker needs a few after every job. No file ever
 * changes, so whose it is can be remembered from one load to the next. */
struct queued_filter {
    GHashTable *ids; /* by file name; loading adds to it. Both are for g_free */
    bool (*wants)(const char *id, void *context); /* NULL wants all */
    void *context;
};

/* Puts them at the end of `attempts`, by time and then in the order in which they were added. Where
 * the list has a job already, as it does once staff have changed that attempt, its version serves.
 * With a filter, it may leave out those that are not wanted. */
bool queued_attempts_load(const struct store *store, const struct queued_filter *filter,
                          GPtrArray *attempts, struct error *error);
