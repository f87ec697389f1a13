/* Takes a download and staff's files into a run folder. Nothing is measured here. */
#pragma once

#include "grader/store/store.h"

struct admission {
    const char *source;            /* the download, or NULL to keep the run's submissions */
    const char *given[COPY_COUNT]; /* paths, or NULL to keep the run's copies */
    const char *encoding; /* of the sheets and the download's names, or NULL to keep the run's */
    bool may_be_empty;    /* a run that takes its attempts from the queue starts with none */
};

/* Refuses a bad source, and for a new run reads the given files, before any folder is made. */
bool admission_check(const struct admission *admission, bool is_new_run, struct error *error);

/* Says on standard error what it recognised, chose and could not place. */
bool admission_apply(const struct admission *admission, struct store *store, struct error *error);

/* Appends who would be graded on what, and writes no file. `store` may be NULL. */
bool admission_rehearse(const struct admission *admission, const struct store *store,
                        struct buffer *out, struct error *error);
