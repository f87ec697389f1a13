#include "harness/base/random.h"

#include <fcntl.h>
#include <unistd.h>

bool random_from_system(uint64_t *value, struct error *error)
{
    int descriptor = open("/dev/urandom", O_RDONLY | O_CLOEXEC);
    bool ok = descriptor >= 0 && read(descriptor, value, sizeof *value) == sizeof *value;
    if (descriptor >= 0)
        close(descriptor);
    return ok || error_system(error, "cannot read /dev/urandom");
}

uint64_t random_hash_text(const char *text)
{
    uint64_t hash = 0;
    for (; *text; text++)
        hash = random_mix(hash + (unsigned char)*text);
    return hash;
}
