/* Whose score has moved, and why. The rules in a run folder may be edited at any time, so each
 * command that measures leaves a list of the scores behind, for the next one to compare with. */
#pragma once

#include "grader/score/gradebook.h"

/* A list of the book's scores and of what they rest on. Free it with g_hash_table_unref. */
GHashTable *score_list_of(const struct gradebook *book);

enum listed_changes {
    CHANGES_OF_SCORE, /* leaving out those who had none before */
    CHANGES_OF_ANY,   /* a verdict, rank or speed too */
};

/* Appends a table of who stands otherwise in the book than in the list. */
void changes_write(GHashTable *before, const struct gradebook *after, enum listed_changes listed,
                   struct buffer *out);

/* Gives a run that has no list yet, such as one of release 1.0, the best that can be worked out.
 * That is empty if nothing has been measured. */
bool changes_begin(const struct store *store, struct error *error);

/* The same as changes_write, against the list that the run folder has, which it then brings up to
 * date. `before` serves for students whom that lacks; it is changed, and may be NULL. */
bool changes_announce(GHashTable *before, const struct gradebook *after, enum listed_changes listed,
                      struct buffer *out, struct error *error);
