/* A download, opened: which site's it is, and whose each file. */
#pragma once

#include "grader/intake/inventory.h"

#define DOWNLOAD_ENTRIES_MOST 1000000
#define DOWNLOAD_UNPACKED_LARGEST_GIB 8 /* for a tar, which must be unpacked even to list it */
#define DOWNLOAD_WRAPPED_LARGEST (256 * MIB)
#define DOWNLOAD_SECTIONS_MOST 64
#define DOWNLOAD_SECTIONS_LARGEST_GIB 1 /* the same, for all the tars within a download */

struct download {
    struct inventory inventory;
    const char *path;
    const char *leave_out;
    struct name_encoding *encoding;
    GHashTable *opened; /* the paths of the archives in it that hold a class or a section */
};

/* Close it whether or not this succeeds. `leave_out` and `encoding` are as in a walk. */
bool download_open(struct download *download, const char *path, const char *leave_out,
                   struct name_encoding *encoding, struct language_list accepted,
                   struct error *error);
void download_close(struct download *download);

/* Visits the entries that the inventory names. An opened archive appears as a folder. */
bool download_walk(const struct download *download, entry_visitor *visit, void *context,
                   struct error *error);
