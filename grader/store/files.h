/* The ways in which the run folder lists, reads, writes and locks its files. */
#pragma once

#include "harness/base/fields.h"
#include "harness/base/file.h"

#include <glib.h>

/* The longest path inside a run folder; store_open makes sure that there is room for it. */
#define PATH_WITHIN_LONGEST 1024

struct store_path {
    char text[PATH_SIZE];
};
struct store_path path_within(const char *folder, const char *format, ...) PRINTF_LIKE(2);

/* The names in a folder, sorted, less files still being written. An absent folder is empty. */
GPtrArray *folder_list(const char *folder, struct error *error);

/* Whether a file of this name is one that file_replace has not finished. */
bool name_is_temporary(const char *name);

/* Reads a file whose "format" is "`name`/1" into `target`. */
bool fields_load(const char *path, const char *name, const struct field *fields, void *target,
                 struct error *error);

/* An object with the "format" of "`name`/1", then the fields; NULL if memory ran out. */
cJSON *fields_object(const char *name, const struct field *fields, const void *source);

/* Writes that object to a file. */
bool fields_save(const char *path, const char *name, const struct field *fields, const void *source,
                 struct error *error);

/* Puts everything written so far on the disk: once for a class, where a sync for each file would
 * take minutes. */
bool folder_sync(const char *folder, struct error *error);

/* Puts one file, or the names in one folder, on the disk. */
bool path_sync(const char *path, struct error *error);

/* Opens and locks a file, which it makes. Returns -1, with errno set, on failure. */
int file_lock(const char *path, int operation);

/* A field of type int64_t, spelled as a time in UTC, or "" for TIME_NONE. */
bool moment_field_parse(const char *text, void *moment, struct error *error);
void moment_field_spell(const void *moment, char *text, size_t size);
#define MOMENT_FIELD(key, type, member)                                   \
    key, FIELD_PARSED, MEMBER(type, member), .parse = moment_field_parse, \
                                             .spell = moment_field_spell
