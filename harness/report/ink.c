#include "harness/report/ink.h"

#include "harness/base/text.h"

#include <string.h>

#define ESCAPE "\033"
#define INK_START ESCAPE "[%dm"
#define INK_END ESCAPE "[0m"

void ink_append(struct buffer *out, enum ink ink, const char *bytes, size_t count)
{
    bool is_inked = ink != INK_NONE && count > 0;
    if (is_inked)
        buffer_printf(out, INK_START, (int)ink);
    text_append_safe(out, bytes, count);
    if (is_inked)
        buffer_add(out, INK_END);
}

/* Returns how many bytes of `text` were one whole inked run, or 0 if it begins with none. */
static size_t run_append(struct buffer *out, const char *text, bool colour)
{
    static const enum ink inks[] = {INK_BOLD, INK_RED, INK_GREEN, INK_YELLOW};
    for (size_t i = 0; i < COUNT_OF(inks); i++) {
        char start[8];
        text_format(start, sizeof start, INK_START, (int)inks[i]);
        if (!text_starts_with(text, start))
            continue;
        const char *inside = text + strlen(start);
        size_t count = strcspn(inside, ESCAPE);
        if (!text_starts_with(inside + count, INK_END))
            return 0;
        ink_append(out, colour ? inks[i] : INK_NONE, inside, count);
        return strlen(start) + count + strlen(INK_END);
    }
    return 0;
}

void inked_text_append(struct buffer *out, const char *text, bool colour)
{
    for (size_t count; *text; text += count)
        if ((count = run_append(out, text, colour)) == 0) {
            count = 1 + strcspn(text + 1, ESCAPE);
            text_append_safe(out, text, count);
        }
}
