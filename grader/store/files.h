/* What the store's own files share. */
#ifndef STORE_FILES_H
#define STORE_FILES_H

#include "grader/store/store.h"

/* The longest path inside a run folder; store_open makes sure that there is room for it. */
#define LAYOUT_LONGEST 1024

struct store_path layout_path(const struct store *store, const char *format, ...) PRINTF_LIKE(2);

/* The names in a folder, sorted, less files still being written. An absent folder is empty. */
GPtrArray *layout_list(const char *folder, struct error *error);

/* Whether a file of this name is one that file_replace has not finished. */
bool layout_is_temporary(const char *name);

/* Reads a file whose "format" is "`name`/1" into `target`. */
bool layout_load(const char *path, const char *name, const struct field *fields, void *target,
                 struct error *error);

/* An object with the "format" of "`name`/1", then the fields; NULL if memory ran out. */
cJSON *layout_object(const char *name, const struct field *fields, const void *source);

/* Writes that object to a file. */
bool layout_save(const char *path, const char *name, const struct field *fields, const void *source,
                 struct error *error);

/* Puts everything written so far on the disk: once for a class, where a sync for each file would
 * take minutes. */
bool layout_sync(const struct store *store, struct error *error);

/* Opens and locks a file, which it makes. Returns -1, with errno set, on failure. */
int layout_lock(const char *path, int operation);

/* A field of type struct hash, which is checked so that it is safe in a path. */
bool hash_field_parse(const char *text, void *hash, struct error *error);
void hash_field_spell(const void *hash, char *text, size_t size);
#define HASH_FIELD(key, type, member) \
    key, FIELD_PARSED, MEMBER(type, member), .parse = hash_field_parse, .spell = hash_field_spell

/* A field of type int64_t, spelled as a time in UTC, or "" for TIME_NONE. */
bool moment_field_parse(const char *text, void *moment, struct error *error);
void moment_field_spell(const void *moment, char *text, size_t size);
#define MOMENT_FIELD(key, type, member)                                   \
    key, FIELD_PARSED, MEMBER(type, member), .parse = moment_field_parse, \
                                             .spell = moment_field_spell

#endif
