/* What staff can do to a board besides uploading. Every action is safe to repeat. */
#pragma once

#include "grader/server/db/database.h"

struct action {
    const char *name; /* the last part of its route */
    bool takes_student;
    bool erases;          /* no trace may stay in the database's files */
    const char *target;   /* selects a row if there is something to act on */
    const char *steps[3]; /* ends with NULL */
    bool (*call)(struct database *database, const char *board, struct error *error); /* or NULL */
};

/* NULL if there is none. */
const struct action *action_find(const char *name);

struct action_order {
    const struct action *action;
    const char *board;
    const char *id; /* "" unless the action takes a student */
};

/* `*found` says whether the board, and the student if there is one, exist. */
bool action_apply(struct database *database, const struct action_order *order, bool *found,
                  struct error *error);
