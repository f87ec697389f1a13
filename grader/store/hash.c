#include "grader/store/hash.h"

#include "harness/base/text.h"

#include <sodium.h>
#include <string.h>

struct hash hash_of(const void *bytes, size_t count)
{
    unsigned char digest[HASH_SIZE / 2];
    struct hash hash;
    crypto_generichash(digest, sizeof digest, bytes, count, NULL, 0);
    sodium_bin2hex(hash.text, sizeof hash.text, digest, sizeof digest);
    return hash;
}

bool hash_equal(struct hash a, struct hash b)
{
    return strcmp(a.text, b.text) == 0;
}

bool hash_field_parse(const char *text, void *hash, struct error *error)
{
    size_t length = strlen(text);
    if ((length != 0 && length != HASH_SIZE - 1) || strspn(text, "0123456789abcdef") != length)
        return error_input(error, "is not a hash");
    return text_copy(((struct hash *)hash)->text, HASH_SIZE, text);
}

void hash_field_spell(const void *hash, char *text, size_t size)
{
    text_copy(text, size, ((const struct hash *)hash)->text);
}
