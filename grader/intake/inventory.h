/* The names in a download, and the attempt that each belongs to. by_names.h and by_folders.h work
 * that out from the names alone. Pure. */
#pragma once

#include "grader/intake/walk.h"
#include "grader/store/manifest.h"
#include "harness/model/language.h"

struct placement {
    char *path;
    enum entry_kind kind;
    struct attempt *attempt; /* NULL if it is nobody's */
    char *inner;             /* its path within the attempt; "" for the site's own note on that */
    int64_t sequence;        /* higher for a later upload, where the site says */
};

struct inventory {
    enum site site;
    struct language_list accepted;
    char *name;            /* the download's own, less any extension */
    GPtrArray *placements; /* of struct placement; by path once sorted */
    struct manifest found; /* the attempts, as far as names tell */
    GHashTable *by_path;
    GHashTable *by_key;
};

/* Start, add each entry, then sort. `name` is a clean path's last part. */
void inventory_init(struct inventory *inventory, const char *name, struct language_list accepted);
void inventory_add(struct inventory *inventory, const char *path, enum entry_kind kind);
void inventory_sort(struct inventory *inventory);
void inventory_free(struct inventory *inventory);

/* NULL for a path that was not added. */
const struct placement *inventory_find(const struct inventory *inventory, const char *path);

/* The attempt whose files share this key. It is made, with this id, if the key is new. */
struct attempt *inventory_attempt(struct inventory *inventory, const char *key, const char *id);
