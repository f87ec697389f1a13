#include "grader/base/encoding.h"

#include "harness/base/text.h"

#include <glib.h>

/* Western text can be valid CP949 by chance, but then as rare syllables or Chinese characters. */
static bool is_mostly_hangul(const unsigned char *bytes, size_t count)
{
    size_t everyday = 0;
    size_t other = 0;
    for (size_t i = 0; i + 1 < count; i++) {
        if (bytes[i] < 0x80)
            continue;
        bool is_everyday = bytes[i] >= 0xb0 && bytes[i] <= 0xc8 && bytes[i + 1] >= 0xa1;
        everyday += is_everyday;
        other += !is_everyday;
        i++;
    }
    return everyday > other;
}

const char *encoding_guess(const char *bytes, size_t count, const char *western)
{
    if (text_valid_prefix(bytes, count) == count)
        return "UTF-8";
    g_autofree char *korean = g_convert(bytes, (gssize)count, "UTF-8", "CP949", NULL, NULL, NULL);
    return korean && is_mostly_hangul((const unsigned char *)bytes, count) ? "CP949" : western;
}
