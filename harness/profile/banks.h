/* What one request of a warp costs a GPU's memory.
 *
 * Local memory and the first cache are one store of 32 banks, each 4 bytes wide. In one pass every
 * bank gives one word, to as many lanes as want it. Global memory also comes in lines of 128 bytes,
 * which are fetched in sectors of 32. */
#pragma once

#include "harness/profile/record_format.h"

#include <stdbool.h>

#define BANKS 32
#define LINE_BYTES 128
#define SECTOR_BYTES 32

struct lanes {
    uint32_t active; /* a bit for each lane */
    uint32_t addresses[WARP_LANES];
};

static inline bool lane_is_active(const struct lanes *lanes, int lane)
{
    return lanes->active >> lane & 1;
}

/* What was needed, beside the least that could bring the same bytes. */
struct cost {
    double actual, ideal;
};

/* `bytes` is what each lane moves: 4, 8 or 16. */
struct cost passes_count(const struct lanes *lanes, unsigned bytes);
struct cost lines_count(const struct lanes *lanes, unsigned bytes);
int sectors_count(const struct lanes *lanes);
