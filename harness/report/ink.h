/* The few colours of a report on a terminal. */
#pragma once

#include "harness/base/buffer.h"

/* The values are the terminal's codes. */
enum ink {
    INK_NONE = 0,
    INK_BOLD = 1,
    INK_RED = 31,
    INK_GREEN = 32,
    INK_YELLOW = 33
};

/* Appends the bytes, made safe, in that ink. */
void ink_append(struct buffer *out, enum ink ink, const char *bytes, size_t count);

/* Appends a report that was written elsewhere, made safe. What ink_append put in it is kept if
 * `colour` is set, and otherwise left out. No other escape sequence passes. */
void inked_text_append(struct buffer *out, const char *text, bool colour);
