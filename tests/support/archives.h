/* Makes the archives that course sites and students hand over, honest or not. */
#pragma once

#include <stddef.h>

struct packed {
    const char *name; /* bytes, stored as they are; a folder's ends in "/" */
    const char *text; /* its contents; or else */
    const char *file; /* a file to copy; or else */
    const char *link; /* what it links to; or else */
    size_t zeros;     /* so many zero bytes */
};

/* Writes the entries, which end with an empty row, to `name` in the test's folder, and returns its
 * path. The name's ending picks the format: .zip, .tar.gz or .7z. A zip whose name holds "utf8"
 * marks its entries' names as UTF-8, as today's programs do; others say nothing, as old ones do. */
const char *archive_make(const char *name, const struct packed *entries);
#define archive_of(name, ...) archive_make(name, (const struct packed[]){__VA_ARGS__, {0}})

/* The same as an unpacked folder. */
const char *folder_make(const char *name, const struct packed *entries);

/* What an archive's first file holds. */
const char *archive_first_text(const char *path);
