/* The numbers that planning code hands over, whether from macros or from a host function. */
#pragma once

#include "harness/plan/plan.h"

#include <stdint.h>

#define LOCAL_LARGEST (1 << 20)
#define GLOBAL_LARGEST INT32_MAX
#define PAD_LARGEST 4096

/* One number in both forms, since only the kernel's argument says which is meant. */
struct scalar {
    int64_t whole;
    float real;
};

struct size_list {
    const char *name;
    int fewest;
    int64_t largest;
    const char *advice; /* for a value below 1 */
};

/* `words` are untrusted: the list's length plus one, then its values. If the first is 0 there is no
 * list, and `*count` becomes 0. Sizes past the count become 1. `fault` has its shape. */
bool sizes_read(const int64_t words[4], const struct size_list *list, int *count, size_t sizes[3],
                struct finding *fault);
