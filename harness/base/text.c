#define _GNU_SOURCE /* strcasestr */
#include "harness/base/text.h"

#include <ctype.h>
#include <errno.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>

static bool character_is_safe(uint32_t code)
{
    bool control = (code < 0x20 && code != '\n' && code != '\t') || (code >= 0x7f && code < 0xa0);
    bool reorders = (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    return !control && !reorders;
}

const char *text_wide_encoding(const char *bytes, size_t count)
{
    static const struct {
        const char *mark;
        size_t length;
        const char *encoding;
    } marks[] = {{"\xff\xfe\0\0", 4, "UTF-32LE"},
                 {"\0\0\xfe\xff", 4, "UTF-32BE"},
                 {"\xff\xfe", 2, "UTF-16LE"},
                 {"\xfe\xff", 2, "UTF-16BE"}};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (count >= marks[i].length && memcmp(bytes, marks[i].mark, marks[i].length) == 0)
            return marks[i].encoding;
    /* With no mark, UTF-16 shows as a zero in every other byte of its ASCII. */
    size_t zeros[2] = {0, 0};
    for (size_t i = 0; i < count; i++)
        zeros[i % 2] += bytes[i] == '\0';
    if (zeros[1] > count / 8 && zeros[0] * 8 < zeros[1])
        return "UTF-16LE";
    return zeros[0] > count / 8 && zeros[1] * 8 < zeros[0] ? "UTF-16BE" : NULL;
}

static void lines_append(struct buffer *out, const char *bytes, size_t count)
{
    size_t start = count >= 3 && memcmp(bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    for (size_t i = start; i < count; i++) {
        if (bytes[i] != '\r')
            continue;
        buffer_append(out, bytes + start, i - start);
        if (i + 1 == count || bytes[i + 1] != '\n')
            buffer_add(out, "\n");
        start = i + 1;
    }
    buffer_append(out, bytes + start, count - start);
}

bool text_decode(const char *bytes, size_t count, struct buffer *out, struct error *error)
{
    const char *encoding = text_wide_encoding(bytes, count);
    if (!encoding) {
        lines_append(out, bytes, count);
        return buffer_check(out, error);
    }
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return error_system(error, "this system cannot convert %s", encoding);
    size_t room = 2 * count;
    char *in = (char *)bytes, *narrow = malloc(room), *end = narrow;
    bool ok = narrow ? iconv(converter, &in, &count, &end, &room) != (size_t)-1 ||
                           error_input(error, "it is damaged %s text", encoding)
                     : error_memory(error);
    if (ok)
        lines_append(out, narrow, (size_t)(end - narrow));
    free(narrow);
    iconv_close(converter);
    return ok && buffer_check(out, error);
}

size_t text_valid_prefix(const char *bytes, size_t count)
{
    size_t at = 0;
    uint32_t code;
    for (size_t length = 1; at < count && length > 0; at += length)
        length = character_read(bytes + at, count - at, &code);
    return at;
}

void text_append_safe(struct buffer *out, const char *bytes, size_t count)
{
    for (size_t at = 0; at < count;) {
        uint32_t code;
        size_t length = character_read(bytes + at, count - at, &code);
        if (length > out->cap - out->length) {
            out->truncated = true;
            return;
        }
        if (length > 0 && character_is_safe(code))
            buffer_append(out, bytes + at, length);
        else
            buffer_add(out, "?");
        at += MAX_OF(length, 1);
    }
}

void text_make_safe_line(char *text)
{
    for (size_t at = 0, count = strlen(text); at < count;) {
        uint32_t code;
        size_t length = character_read(text + at, count - at, &code);
        if (length == 0 || !character_is_safe(code))
            memset(text + at, '?', MAX_OF(length, 1));
        else if (code == '\n' || code == '\t')
            text[at] = ' ';
        at += MAX_OF(length, 1);
    }
}

bool text_take_line(const char **text, char *line, size_t size)
{
    size_t length = strcspn(*text, "\n");
    bool any = **text;
    text_format(line, size, "%.*s", (int)MIN_OF(length, size), *text);
    *text += length + ((*text)[length] == '\n');
    return any;
}

int text_line_at(const char *text, size_t offset)
{
    int line = 1;
    for (size_t i = 0; i < offset; i++)
        line += text[i] == '\n';
    return line;
}

void text_join(char *text, size_t size, const char *separator, const char *part)
{
    size_t used = strlen(text);
    text_format(text + used, size - used, "%s%s", used ? separator : "", part);
}

bool text_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool text_contains_folded(const char *text, const char *part)
{
    return strcasestr(text, part) != NULL;
}

bool text_to_long(const char *text, long low, long high, long *value)
{
    char *end;
    errno = 0;
    *value = strtol(text, &end, 10);
    return errno == 0 && end != text && *end == '\0' && *value >= low && *value <= high;
}

#define LONGEST_WORD 63

/* Levenshtein distance, ignoring case. */
static size_t edit_distance(const char *a, const char *b)
{
    size_t width = strlen(b);
    size_t row[LONGEST_WORD + 1];
    if (width > LONGEST_WORD)
        return SIZE_MAX;
    for (size_t j = 0; j <= LONGEST_WORD; j++)
        row[j] = j;
    for (; *a; a++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= width; j++) {
            bool differs = tolower((unsigned char)*a) != tolower((unsigned char)b[j - 1]);
            size_t best = MIN_OF(diagonal + differs, MIN_OF(row[j], row[j - 1]) + 1);
            diagonal = row[j];
            row[j] = best;
        }
    }
    return row[width];
}

void suggestion_offer(struct suggestion *suggestion, const char *word)
{
    size_t distance = edit_distance(suggestion->typed, word);
    bool close = distance <= MAX_OF(2, strlen(word) / 3) && distance < strlen(word);
    bool begun = strlen(suggestion->typed) >= 3 && text_starts_with(word, suggestion->typed);
    if ((close || begun) && (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = word;
        suggestion->distance = distance;
    }
}

struct short_text text_of_gflops(double gflops)
{
    struct short_text out;
    if (gflops >= 999.5 && gflops < 999999.5) {
        long whole = (long)(gflops + 0.5);
        text_format(out.text, sizeof out.text, "%ld,%03ld", whole / 1000, whole % 1000);
    } else {
        int decimals = gflops >= 99.95 ? 0 : gflops >= 9.995 ? 1 : gflops >= 0.1 ? 2 : 4;
        text_format(out.text, sizeof out.text, "%.*f", decimals, gflops);
    }
    return out;
}
