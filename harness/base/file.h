/* Whole files and folders. Every error names the path. */
#pragma once

#include "harness/base/buffer.h"

#define PATH_SIZE 4096

bool path_join(char out[PATH_SIZE], const char *folder, const char *name, struct error *error);

/* What follows the last slash. */
const char *path_name(const char *path);

/* What precedes the last slash, or ".". */
void path_folder(char out[PATH_SIZE], const char *path);

bool path_is_folder(const char *path);
bool path_is_file(const char *path);

/* Appends the file's bytes. One that does not fit the buffer's cap is refused as ERROR_INPUT. */
bool file_read(const char *path, struct buffer *out, struct error *error);

/* Replaces the file by create, sync and rename: a reader, or a crash, sees the old or the new.
 * Its temporary file is `path` followed by ".tmp-" and six characters. */
bool file_replace(const char *path, const void *bytes, size_t count, struct error *error);

/* Writes in place, for a path that may be a pipe or a device, or need not survive a crash. */
bool file_write(const char *path, const void *bytes, size_t count, struct error *error);

/* Writes everything, through interruptions. Sets errno on failure. */
bool descriptor_write(int descriptor, const void *bytes, size_t count);

/* Makes the folder and its parents, unless they exist. */
bool folder_create(const char *path, struct error *error);

/* Makes a new private folder under TMPDIR, named from `prefix`; `out` is absolute. */
bool folder_create_temporary(char out[PATH_SIZE], const char *prefix, struct error *error);

/* Removes a file or a whole folder, never following a link. An absent path is no error. */
bool folder_remove(const char *path, struct error *error);
