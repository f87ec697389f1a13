/* Works out, from names alone, which site a download came from and whose each file is. Pure. */
#ifndef INTAKE_INVENTORY_H
#define INTAKE_INVENTORY_H

#include "grader/intake/walk.h"
#include "grader/sheet/site.h"

#include <glib.h>

/* The files of one attempt share an owner. No text is NULL. */
struct owner {
    char *key; /* unique; orders a student's attempts where times do not */
    char *id;
    char *name;
    char *time; /* as a name spells it: 2026-03-14-23-59-00 */
    char *note; /* a doubt about the id */
    bool marked_late;
    size_t index; /* in the layout's list */
};

struct placement {
    char *path;
    enum entry_kind kind;
    struct owner *owner; /* NULL if it is nobody's */
    char *inner;         /* its path within the attempt; "" for the site's own note on that */
    int64_t sequence;    /* higher for a later upload, where the site says */
};

struct layout {
    enum site site;
    char *name;            /* the download's own, less any extension */
    GPtrArray *placements; /* of struct placement; by path once settled */
    GPtrArray *owners;     /* of struct owner */
    GPtrArray *notes;      /* of char * */
    GHashTable *by_path;
    GHashTable *by_key;
};

/* Start, add each entry, then settle. `name` is a clean path's last part. */
void layout_init(struct layout *layout, const char *name);
void layout_add(struct layout *layout, const char *path, enum entry_kind kind);
void layout_settle(struct layout *layout);
void layout_free(struct layout *layout);

/* NULL for a path that was not added. */
const struct placement *layout_find(const struct layout *layout, const char *path);

/* For the two ways of settling: the owner with this key, made with this id if it is new. */
struct owner *layout_owner(struct layout *layout, const char *key, const char *id);

/* Settles a download in which a site has put ids into names, or returns false if it is not one. */
bool layout_settle_by_names(struct layout *layout);

/* Settles one with a folder or a file for each student. */
void layout_settle_by_folders(struct layout *layout);

#endif
