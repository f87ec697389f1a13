#include "harness/profile/traffic.h"

#include "harness/base/random.h"
#include "harness/profile/predict.h"

#include <math.h>
#include <stdlib.h>

#define SET_SIZE ((size_t)1 << 17)
/* Operands are soon used, and their registers with them. */
#define OPERAND_REGISTERS 12
/* A load is a prefetch if this many products come between it and its store to local memory. */
#define PREFETCH_PRODUCTS 16

/* A set that is half full stands for a cache that is full: nothing more is remembered. */
static bool sector_is_new(struct traffic *traffic, unsigned buffer, uint32_t address)
{
    uint64_t key = ((uint64_t)buffer + 1) << 32 | address / SECTOR_BYTES;
    size_t at = random_mix(key) % SET_SIZE;
    for (; traffic->sectors[at]; at = (at + 1) % SET_SIZE)
        if (traffic->sectors[at] == key)
            return false;
    if (traffic->sector_count < SET_SIZE / 2) {
        traffic->sectors[at] = key;
        traffic->sector_count++;
    }
    return true;
}

/* A load is served by the first cache if the group has read its sector before. */
static double sectors_fetched(struct traffic *traffic, const struct warp_request *request)
{
    const struct lanes *lanes = &request->lanes;
    int count = 0;
    for (int lane = 0; lane < WARP_LANES; lane++)
        count += lane_is_active(lanes, lane) &&
                 sector_is_new(traffic, request->buffer, lanes->addresses[lane]);
    return count;
}

static void waits_count(struct traffic *traffic, const struct warp_requests *requests)
{
    const struct warp_request *first = NULL, *last = NULL; /* the loads of the latest batch */
    double waits = 0, loads = 0, registers = 0;
    bool uses_local = false;
    for (size_t i = 0; i < requests->count; i++)
        uses_local |= requests->list[i].site->space == SITE_LOCAL;
    for (const struct warp_request *next = requests->list; next < requests->list + requests->count;
         next++) {
        if (!next->bytes)
            continue;
        if (next->site->space == SITE_LOCAL && next->site->kind == SITE_STORE && last) {
            if (next->products >= (uint64_t)last->products + PREFETCH_PRODUCTS)
                waits -= first->weight;
            last = NULL;
        }
        if (next->site->space != SITE_GLOBAL || next->site->kind == SITE_STORE)
            continue;
        bool are_operands = first && (!uses_local || next->products != first->products);
        if (!first || next->batch != first->batch || (are_operands && loads >= OPERANDS_AHEAD)) {
            first = next;
            waits += next->weight;
            loads = registers = 0;
        }
        last = next;
        loads++;
        registers += 1 + next->bytes / 4.0;
        traffic->most_registers = fmax(
            traffic->most_registers, are_operands ? fmin(registers, OPERAND_REGISTERS) : registers);
    }
    traffic->most_waits = fmax(traffic->most_waits, waits);
}

bool traffic_add(struct traffic *traffic, const struct warp_requests *requests, struct error *error)
{
    if (!traffic->sectors && !(traffic->sectors = calloc(SET_SIZE, sizeof *traffic->sectors)))
        return error_memory(error);
    double *bytes = traffic->warps++ > 0 ? &traffic->later_bytes : &traffic->first_bytes;
    for (const struct warp_request *next = requests->list; next < requests->list + requests->count;
         next++) {
        if (!next->bytes || next->site->space != SITE_GLOBAL)
            continue;
        if (next->site->kind == SITE_LOAD)
            *bytes += next->weight * SECTOR_BYTES * sectors_fetched(traffic, next);
        else
            traffic->written_bytes += next->weight * SECTOR_BYTES * sectors_count(&next->lanes);
    }
    waits_count(traffic, requests);
    return true;
}

double traffic_read_bytes(const struct traffic *traffic, double warps)
{
    if (traffic->warps < 2)
        return traffic->first_bytes;
    return (traffic->first_bytes + (warps - 1) * traffic->later_bytes / (traffic->warps - 1)) /
           warps;
}

void traffic_free(struct traffic *traffic)
{
    free(traffic->sectors);
    traffic->sectors = NULL;
}
