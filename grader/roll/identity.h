/* Decides which student of the roster handed something in. Pure. */
#pragma once

#include "grader/roll/policy.h"
#include "grader/store/manifest.h"

struct identity {
    const struct roster_entry *entry; /* NULL if the roster lacks them */
    const char *doubt;                /* how it was guessed, as in "by name"; NULL if it was not */
};

struct identity identity_of(const struct policy *policy, const struct attempt *attempt);
