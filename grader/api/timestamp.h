/* A moment as the server stores and sends it. */
#pragma once

#include "harness/base/error.h"

#include <stddef.h>
#include <stdint.h>

/* As in "2030-01-31T09:00:00Z", so that the earlier of two sorts first; "" if there is none. */
struct timestamp {
    char text[24];
};

/* A moment before 1970 or after 2105 becomes the nearest that timestamp_parse takes. */
struct timestamp timestamp_of(int64_t seconds_since_1970);
struct timestamp timestamp_now(void);

/* For a table of fields. Any offset from UTC is read; only the second takes "". */
bool timestamp_parse(const char *text, void *stamp, struct error *error);
bool timestamp_parse_optional(const char *text, void *stamp, struct error *error);
void timestamp_spell(const void *stamp, char *text, size_t size);
