/* A download, opened: which site's it is, and whose each file. */
#pragma once

#include "grader/intake/inventory.h"

#define DOWNLOAD_ENTRIES_MOST 1000000
#define DOWNLOAD_UNPACKED_LARGEST_GIB 8 /* for a tar, which must be unpacked even to list it */
#define DOWNLOAD_WRAPPED_LARGEST (256 * MIB)

struct download {
    struct inventory inventory;
    const char *path;
    const char *leave_out;
    struct name_encoding *encoding;
    struct buffer unwrapped; /* the real download, if `path` held nothing but that */
};

/* Close it whether or not this succeeds. `leave_out` and `encoding` are as in a walk. */
bool download_open(struct download *download, const char *path, const char *leave_out,
                   struct name_encoding *encoding, struct error *error);
void download_close(struct download *download);

/* A walk over the entries that the inventory names; the caller sets its visitor. */
struct walk download_walk(const struct download *download);
