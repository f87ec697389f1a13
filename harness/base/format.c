#include "harness/base/format.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define CUT_WORD_LONGEST 40

size_t character_read(const char *text, size_t count, uint32_t *code)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    *code = bytes[0];
    if (*code < 0x80)
        return 1;
    size_t length = *code >= 0xf0 ? 4 : *code >= 0xe0 ? 3 : 2;
    if (*code < 0xc0 || *code > 0xf4 || length > count)
        return 0;
    *code &= 0x7fU >> length;
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        *code = *code << 6 | (bytes[i] & 0x3fU);
    }
    bool surrogate = *code >= 0xd800 && *code <= 0xdfff;
    return *code < smallest[length] || *code > 0x10ffff || surrogate ? 0 : length;
}

bool text_format(char *out, size_t size, const char *format, ...)
{
    va_list list;
    va_start(list, format);
    int length = vsnprintf(out, size, format, list);
    va_end(list);
    if (length < 0) {
        out[0] = '\0';
        return false;
    }
    if ((size_t)length < size)
        return true;
    for (size_t room = sizeof "…"; room < size && room < CUT_WORD_LONGEST; room++)
        if (out[size - room] == ' ') {
            memcpy(out + size - room, "…", sizeof "…");
            return false;
        }
    size_t last = size > 1 ? size - 2 : 0;
    while (last > 0 && ((unsigned char)out[last] & 0xc0) == 0x80)
        last--;
    uint32_t code;
    if (character_read(out + last, size - 1 - last, &code) == 0)
        out[last] = '\0';
    return false;
}

bool text_copy(char *out, size_t size, const char *text)
{
    return text_format(out, size, "%s", text);
}
