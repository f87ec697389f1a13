/* Gathers the source files of one attempt, through archives within archives, and keeps the limits.
 * An archive may give an attempt's files in any order, so they wait in a spool on disk. */
#pragma once

#include "grader/intake/inventory.h"
#include "grader/intake/names.h"

#include <stdio.h>

#define UNPACK_ENTRIES_MOST 5000
#define UNPACK_NESTING_MOST 3
#define UNPACK_ARCHIVE_LARGEST (32 * MIB)
#define UNPACK_TOTAL_LARGEST (128 * MIB)
#define UNPACK_SOURCES_LARGEST (16 * MIB)

struct unpacked_file {
    char *path;   /* within the attempt; an archive is a folder in it */
    char *origin; /* within the download */
    enum file_role role;
    int64_t sequence;
    bool too_large; /* for the harness; it was not kept */
    off_t offset;   /* in the spool */
    size_t size;
};

/* Why the attempt is refused, and what was left out of it, are recorded in the attempt. */
struct unpacker {
    struct attempt *attempt;
    FILE *spool;
    struct name_encoding *encoding;
    const struct language_list *accepted;
    GPtrArray *files;  /* of struct unpacked_file */
    bool has_unopened; /* an archive that is damaged, locked or of an unknown kind */
    size_t entry_count, note_count;
    uint64_t unpacked, spooled;
};

/* A temporary file with no name, for any number of attempts. */
FILE *spool_open(struct error *error);

struct unpacker *unpacker_new(struct attempt *attempt, FILE *spool, struct name_encoding *encoding,
                              const struct language_list *accepted);
void unpacker_free(void *pointer);

/* Refuses the attempt for this error, unless the error is the machine's: then it returns false. */
bool attempt_refuse(struct attempt *attempt, const struct error *error);

/* Whatever is wrong with the entry refuses the attempt; only the machine can make this fail. */
bool unpacker_add(struct unpacker *unpacker, const struct walk_entry *entry,
                  const struct placement *placement, struct error *error);

/* The file's bytes and a NUL, to free with g_free; or NULL. */
char *unpacker_read(const struct unpacker *unpacker, const struct unpacked_file *file,
                    struct error *error);

/* Source in any encoding as valid UTF-8, in which at least its ASCII is right. Free it with g_free.
 */
char *source_text(const char *bytes, size_t size);
