#include "harness/profile/banks.h"

#include "harness/base/macros.h"

/* The different values of address ÷ unit among some lanes. Returns how many there are. */
static int distinct_list(const struct lanes *lanes, int first, int end, unsigned unit,
                         uint32_t found[WARP_LANES])
{
    int count = 0;
    for (int lane = first; lane < end; lane++) {
        if (!lane_is_active(lanes, lane))
            continue;
        uint32_t value = lanes->addresses[lane] / unit;
        int at = count - 1;
        while (at >= 0 && found[at] != value)
            at--;
        if (at < 0)
            found[count++] = value;
    }
    return count;
}

static bool neighbours_share(const struct lanes *lanes, int distance)
{
    for (int lane = 0; lane < WARP_LANES; lane++)
        if (lane_is_active(lanes, lane) && lane_is_active(lanes, lane ^ distance) &&
            lanes->addresses[lane] != lanes->addresses[lane ^ distance])
            return false;
    return true;
}

/* A pass carries 128 bytes, so a wide request is served half or a quarter of a warp at a time.
 * Twice as many lanes go together if each shares its address with the next, or the next but one. */
struct cost passes_count(const struct lanes *lanes, unsigned bytes)
{
    int together = (int)(LINE_BYTES / bytes);
    unsigned places = LINE_BYTES / bytes;
    if (bytes > 4 && (neighbours_share(lanes, 1) || neighbours_share(lanes, 2)))
        together *= 2;
    struct cost passes = {0, 0};
    for (int first = 0; first < WARP_LANES; first += together) {
        uint32_t pieces[WARP_LANES];
        int in_place[BANKS] = {0}, deepest = 0;
        int count = distinct_list(lanes, first, first + together, bytes, pieces);
        for (int i = 0; i < count; i++) {
            int depth = ++in_place[pieces[i] % places];
            deepest = MAX_OF(deepest, depth);
        }
        passes.actual += deepest;
        passes.ideal += count > 0;
    }
    return passes;
}

struct cost lines_count(const struct lanes *lanes, unsigned bytes)
{
    uint32_t found[WARP_LANES];
    unsigned moved = (unsigned)distinct_list(lanes, 0, WARP_LANES, bytes, found) * bytes;
    unsigned fewest = (moved + LINE_BYTES - 1) / LINE_BYTES;
    return (struct cost){distinct_list(lanes, 0, WARP_LANES, LINE_BYTES, found), fewest};
}

int sectors_count(const struct lanes *lanes)
{
    uint32_t found[WARP_LANES];
    return distinct_list(lanes, 0, WARP_LANES, SECTOR_BYTES, found);
}
