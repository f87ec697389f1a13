/* Writes UTF-8 text into an array of fixed size. */
#pragma once

#include "harness/base/macros.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Like snprintf, but a cut never splits a UTF-8 character, and prose is cut after a word and ends
 * with "…". Returns whether everything fitted. */
bool text_format(char *out, size_t size, const char *format, ...) PRINTF_LIKE(3);
bool text_copy(char *out, size_t size, const char *text);

/* The length of the UTF-8 character at `text`, or 0 if there is no valid one. */
size_t character_read(const char *text, size_t count, uint32_t *code);
