/* Who handed in what, and when. A manifest lists every attempt that the run knows, under the ids of
 * the download; the roster and the cut-off are applied later, so that they can change. */
#ifndef STORE_MANIFEST_H
#define STORE_MANIFEST_H

#include "grader/intake/intake.h"
#include "grader/store/store.h"

/* A launch.h that staff added to an attempt. */
struct attachment {
    struct hash source; /* the attempt's files with it; "" if there is no attachment */
    int64_t time;
    char *reason;
};

/* See struct found_attempt. No text but `clock` is NULL. */
struct attempt {
    enum site site;
    char *id;
    char *name;
    char *origin;
    int64_t time;
    char *clock;
    bool marked_late;
    enum attempt_state state;
    char *problem;
    char *notes;        /* lines that end in "\n" */
    struct hash source; /* as handed in; "" unless ready */
    struct attachment attachment;
};

struct manifest {
    GPtrArray *attempts; /* of struct attempt, earlier downloads first */
    GPtrArray *notes;    /* of char *, about the latest download as a whole */
};

struct manifest manifest_empty(void);
void manifest_free(struct manifest *manifest);

/* Adds a copy of the attempt, whose files have this hash. */
struct attempt *manifest_add(struct manifest *manifest, const struct found_attempt *found,
                             struct hash source);

/* Moves into `download` what it does not supersede: students whom it lacks, earlier attempts that
 * are dated or precede a LATE mark, and attachments to unchanged files. Returns how many attempts
 * it kept for students it lacks. */
size_t manifest_inherit(struct manifest *download, struct manifest *earlier);

/* Loads the latest, which is empty before the first intake. Free it whatever happens. */
bool manifest_load(const struct store *store, struct manifest *manifest, struct error *error);

/* Adds it under the next number, unless it says what the latest says. */
bool manifest_save(const struct store *store, const struct manifest *manifest, struct error *error);

/* The files to measure: with the attachment, if there is one. */
struct hash attempt_source(const struct attempt *attempt);

#endif
