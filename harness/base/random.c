#include "harness/base/random.h"

#include <sys/random.h>

bool random_from_system(uint64_t *value, struct error *error)
{
    return getentropy(value, sizeof *value) == 0 ||
           error_system(error, "the system gives no random numbers");
}

uint64_t random_hash_text(const char *text)
{
    uint64_t hash = 0;
    for (; *text; text++)
        hash = random_mix(hash + (unsigned char)*text);
    return hash;
}
