/* libFuzzer's entry point, for the target that FUZZ_TARGET names. */
#include "tests/fuzz/targets.h"

#include <sodium.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count)
{
    static const struct fuzz_target *chosen;
    for (const struct fuzz_target *target = fuzz_targets; !chosen && target->name; target++)
        if (g_strcmp0(target->name, g_getenv("FUZZ_TARGET")) == 0)
            chosen = target;
    fuzz_require(chosen && sodium_init() >= 0);
    fuzz_target_run(chosen, bytes, count);
    return 0;
}
