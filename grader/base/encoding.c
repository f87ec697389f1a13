#include "grader/base/encoding.h"

#include "harness/base/text.h"

#include <glib.h>
#include <string.h>

/* Western text can be valid CP949 by chance, but then as rare syllables or Chinese characters. */
static bool is_korean(const char *text, size_t count)
{
    const unsigned char *bytes = (const unsigned char *)text;
    int everyday_lead = 0;
    for (size_t i = 0; i + 1 < count; i += bytes[i] < 0x80 ? 1 : 2)
        if (bytes[i] >= 0x80)
            everyday_lead += bytes[i] >= 0xb0 && bytes[i] <= 0xc8 && bytes[i + 1] >= 0xa1 ? 1 : -1;
    g_autofree char *korean = g_convert(text, (gssize)count, "UTF-8", "CP949", NULL, NULL, NULL);
    return korean && everyday_lead > 0;
}

struct decoded text_from_bytes(const char *bytes, size_t count, const char *given,
                               const char *western)
{
    struct decoded decoded = {.encoding = text_wide_encoding(bytes, count)};
    if (!decoded.encoding)
        decoded.encoding = text_valid_prefix(bytes, count) == count ? "UTF-8" : given;
    decoded.is_assumed = !decoded.encoding || !*decoded.encoding;
    if (decoded.is_assumed)
        decoded.encoding = is_korean(bytes, count) ? "CP949" : western;
    decoded.text =
        g_convert(bytes, (gssize)count, "UTF-8", decoded.encoding, NULL, &decoded.length, NULL);
    return decoded;
}

char *encoding_notice(const char *path, const char *encoding, const char *example)
{
    char *notice =
        g_strdup_printf("Read %s as %s, which gives \"%s\". Name the right encoding with "
                        "--encoding, such as --encoding %s if this one is right.",
                        path, encoding, example, encoding);
    text_make_safe_line(notice);
    return notice;
}

bool encoding_check(const char *name, struct error *error)
{
    g_autofree char *empty = name ? g_convert("", 0, "UTF-8", name, NULL, NULL, NULL) : NULL;
    return !name || (empty && *name && strlen(name) < ENCODING_NAME_SIZE) ||
           error_input(error,
                       "--encoding takes a name that \"iconv --list\" shows, such as CP1250, "
                       "not \"%s\"",
                       name);
}
