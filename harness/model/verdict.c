#include "harness/model/verdict.h"

const char *const verdict_names[VERDICT_COUNT + 1] = {
    [VERDICT_SKIPPED] = "skipped",
    [VERDICT_PASSED] = "passed",
    [VERDICT_WRONG_ANSWER] = "wrong-answer",
    [VERDICT_MEMORY_ERROR] = "memory-error",
    [VERDICT_RACE] = "race",
    [VERDICT_BUILD_ERROR] = "build-error",
    [VERDICT_LAUNCH_ERROR] = "launch-error",
    [VERDICT_CRASHED] = "crashed",
    [VERDICT_TIMEOUT] = "timeout",
    [VERDICT_MISSING] = "missing",
    [VERDICT_SYSTEM_ERROR] = "system-error",
};
