/* Text from people and from programs: decoding it, and making it safe to store and to show. */
#pragma once

#include "harness/base/buffer.h"
#include "harness/base/format.h"

/* Adds `part` to a list in `text`, after `separator` unless it is the first. */
void text_join(char *text, size_t size, const char *separator, const char *part);

/* Appends `bytes` without a byte-order mark, as UTF-8 if they are UTF-16 or UTF-32, and with
 * every line ending as "\n". Other bytes pass unchanged, so the result may not be valid UTF-8. */
bool text_decode(const char *bytes, size_t count, struct buffer *out, struct error *error);

/* The iconv name of the UTF-16 or UTF-32 that these bytes are in, or NULL. */
const char *text_wide_encoding(const char *bytes, size_t count);

/* How many leading bytes are valid UTF-8. */
size_t text_valid_prefix(const char *bytes, size_t count);

/* Appends `bytes` as valid UTF-8 that cannot steer a terminal: invalid bytes, direction overrides
 * and control characters other than newline and tab become "?". */
void text_append_safe(struct buffer *out, const char *bytes, size_t count);

/* The same in place, and on one line. */
void text_make_safe_line(char *text);

/* Copies the first line of `*text`, without its end, and moves past it. False if none is left. */
bool text_take_line(const char **text, char *line, size_t size);

/* The 1-based line that holds `text[offset]`. */
int text_line_at(const char *text, size_t offset);

bool text_starts_with(const char *text, const char *prefix);

/* Whether `part` occurs in `text`, ignoring ASCII case. */
bool text_contains_folded(const char *text, const char *part);

/* Reads a whole decimal integer from `low` to `high`. */
bool text_to_long(const char *text, long low, long high, long *value);

/* Finds the known word that a mistyped one was meant to be: offer each, then read `best`. */
struct suggestion {
    const char *typed;
    const char *best; /* NULL while nothing is close */
    size_t distance;
};
void suggestion_offer(struct suggestion *suggestion, const char *word);

/* A speed as people read it: "1.62", "10.1", "6,546". */
struct short_text {
    char text[48];
};
struct short_text text_of_gflops(double gflops);
