/* The submission as a worker has compiled it. A build lasts as long as that worker, and a failed
 * one is remembered, so that no text is compiled in vain twice. */
#pragma once

#include "harness/supervisor/session.h"

struct build {
    const struct source *source;
    bool unoptimised;
    struct unit unit;       /* the text last given to the compiler */
    struct buffer log;      /* of the compiler, until somebody clears it */
    struct outcome outcome; /* of compiling that text */
    unsigned generation;    /* of the worker that holds the program, or 0 */
};

void build_init(struct build *build, const struct source *source);
void build_free(struct build *build);

/* Sees to it that a worker runs, and holds the program for this shape. */
bool build_ensure(struct build *build, struct session *session, struct shape shape,
                  enum unit_purpose purpose, struct outcome *outcome);

/* Fills the source's `device_macros`, or adds a finding that says why not. The session's worker
 * must be running, and hold no program yet. Fails only for lack of memory. */
bool build_learn_macros(struct source *source, struct session *session, struct result *result,
                        struct error *error);

/* Kills the worker, and forgets a build that failed. */
void build_forget(struct build *build, struct session *session);
