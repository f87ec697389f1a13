/* What became of a case or a submission. */
#pragma once

enum verdict {
    VERDICT_SKIPPED, /* first, so that a case nobody ran has not passed */
    VERDICT_PASSED,
    VERDICT_WRONG_ANSWER,
    VERDICT_MEMORY_ERROR,
    VERDICT_RACE,
    VERDICT_BUILD_ERROR,
    VERDICT_LAUNCH_ERROR,
    VERDICT_CRASHED,
    VERDICT_TIMEOUT,
    VERDICT_MISSING,
    VERDICT_SYSTEM_ERROR,
    VERDICT_COUNT,
};

/* The public spellings, by verdict; ends with NULL. */
extern const char *const verdict_names[VERDICT_COUNT + 1];
