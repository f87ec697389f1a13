/* JSON text to a cJSON tree and back, without cJSON's leniencies. */
#pragma once

#include "harness/base/buffer.h"

#include <cjson/cJSON.h>

#define JSON_DEEPEST 32

/* Refuses invalid UTF-8, NULs, trailing text, nesting past JSON_DEEPEST, repeated keys and
 * infinite numbers. A syntax error names its line. Free the result with cJSON_Delete. */
cJSON *json_parse(const char *text, size_t length, struct error *error);

/* The same for a file of at most `cap` bytes, as an editor may have saved it (see text_decode).
 * Errors begin with the path. */
cJSON *json_load(const char *path, size_t cap, struct error *error);

/* Appends indented text and a newline. A NULL `json` is reported as lack of memory. */
bool json_print(const cJSON *json, struct buffer *out, struct error *error);

/* Writes by file_replace. */
bool json_save(const cJSON *json, const char *path, struct error *error);

/* "" unless `object` has that member, and it is text. */
const char *json_member_text(const cJSON *object, const char *key);

/* Checks that "format" is "`name`/N" with N from 1 to `newest`. */
bool json_check_format(const cJSON *json, const char *name, int newest, struct error *error);
