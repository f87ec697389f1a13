/* Gathers the source files of one attempt, through archives within archives, and keeps the limits.
 * An archive may give an attempt's files in any order, so they wait in a spool on disk. */
#ifndef INTAKE_UNPACK_H
#define INTAKE_UNPACK_H

#include "grader/intake/inventory.h"
#include "grader/intake/names.h"

#include <stdio.h>

#define BUNDLE_ENTRIES_MOST 5000
#define BUNDLE_NESTING_MOST 3
#define BUNDLE_ARCHIVE_LARGEST (32 * MIB)
#define BUNDLE_UNPACKED_LARGEST (128 * MIB)
#define BUNDLE_SOURCES_LARGEST (16 * MIB)

struct bundle_file {
    char *path;   /* within the attempt; an archive is a folder in it */
    char *origin; /* within the download */
    enum file_role role;
    int64_t sequence;
    bool too_large; /* for the harness; it was not kept */
    off_t offset;   /* in the spool */
    size_t size;
};

struct bundle {
    const char *id;       /* a link of this name stands for the whole attempt */
    const char *skeleton; /* the text that was handed out, or NULL */
    FILE *spool;
    GPtrArray *files;  /* of struct bundle_file */
    GPtrArray *notes;  /* of char *: what was left out */
    char *first;       /* the least path of any file in it, or NULL */
    char *refusal;     /* NULL unless it is refused */
    bool has_unopened; /* an archive that is damaged, locked or of an unknown kind */
    size_t entry_count;
    uint64_t unpacked, spooled;
};

/* A temporary file with no name, for any number of bundles. */
FILE *spool_open(struct error *error);

void bundle_init(struct bundle *bundle, const char *id, FILE *spool);
void bundle_free(struct bundle *bundle);

/* Whatever is wrong with the entry is recorded in the bundle; only the machine can make this fail.
 */
bool bundle_add(struct bundle *bundle, const struct entry *entry, const struct placement *placement,
                struct error *error);

/* The file's bytes and a NUL, to free with g_free; or NULL. */
char *bundle_read(const struct bundle *bundle, const struct bundle_file *file, struct error *error);

/* Source in any encoding as valid UTF-8, in which at least its ASCII is right. Free it with g_free.
 */
char *source_text(const char *bytes, size_t size);

#endif
