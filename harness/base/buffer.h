/* A growing run of bytes with a cap. Bytes past the cap are dropped, and that is remembered, so a
 * caller may append many times and check once. */
#pragma once

#include "harness/base/error.h"

#include <stddef.h>

struct buffer {
    char *data; /* followed by a NUL; NULL until the first append */
    size_t length;
    size_t allocated;
    size_t cap;
    bool truncated;     /* something was dropped at the cap */
    bool out_of_memory; /* something was dropped because allocation failed */
};

struct buffer buffer_with_cap(size_t cap);
void buffer_free(struct buffer *buffer);

/* Empties the buffer and forgets its failures; keeps its cap. */
void buffer_clear(struct buffer *buffer);

void buffer_append(struct buffer *buffer, const void *bytes, size_t count);
void buffer_add(struct buffer *buffer, const char *text);
void buffer_printf(struct buffer *buffer, const char *format, ...) PRINTF_LIKE(2);

/* Never NULL. Valid until the next change. */
const char *buffer_text(const struct buffer *buffer);

/* Fails, as the machine's fault, if anything was dropped. */
bool buffer_check(const struct buffer *buffer, struct error *error);
