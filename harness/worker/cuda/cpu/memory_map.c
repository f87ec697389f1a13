#include "harness/worker/cuda/cpu/memory_map.h"

void memory_map_add_variables(struct memory_map *map)
{
    const struct library_symbols *symbols = &map->library->symbols;
    for (size_t i = 0; i < symbols->count && map->buffer_count < PLAN_BUFFERS_MOST; i++) {
        const struct library_symbol *symbol = &symbols->items[i];
        if (!symbol->is_thread_local && symbol->size > TABLE_BYTES_MOST)
            map->buffers[map->buffer_count++] = (struct global_buffer){
                map->library->base + symbol->offset, symbol->size, symbol->name};
    }
}

bool memory_is_of_library(const struct memory_map *map, const char *address)
{
    return (uintptr_t)address - (uintptr_t)map->library->base < map->library->size;
}

static size_t distance_to(const char *address, const char *start, size_t size)
{
    uintptr_t at = (uintptr_t)address, from = (uintptr_t)start;
    return at < from ? from - at : at - from < size ? 0 : at - from - size + 1;
}

static struct location shared_location(const struct memory_map *map, size_t slot,
                                       const char *address)
{
    const struct cpu_library *library = map->library;
    const struct shared_variable *variable = &library->slots[slot];
    return (struct location){
        MEMORY_SHARED, (size_t)(variable->start - library->shared) / GEMMGRADE_SHARED_SLOT,
        variable->is_dynamic ? "the dynamic shared array" : variable->name,
        address - variable->start, variable->is_dynamic ? map->dynamic_bytes : variable->size};
}

static struct location global_location(const struct memory_map *map, size_t index,
                                       const char *address)
{
    const struct global_buffer *buffer = &map->buffers[index];
    return (struct location){MEMORY_GLOBAL, index, buffer->name, address - buffer->start,
                             buffer->size};
}

static struct location nearest_location(const struct memory_map *map, const char *address)
{
    struct location nearest = global_location(map, 0, address);
    size_t least = SIZE_MAX;
    for (size_t i = 0; i < map->buffer_count + map->library->slot_count; i++) {
        size_t slot = i - map->buffer_count;
        if (i >= map->buffer_count && !map->library->slots[slot].start)
            continue;
        struct location next = i < map->buffer_count ? global_location(map, i, address)
                                                     : shared_location(map, slot, address);
        size_t distance = distance_to(address, address - next.offset, next.size);
        if (distance < least) {
            least = distance;
            nearest = next;
        }
    }
    return nearest;
}

struct location memory_locate(const struct memory_map *map, const char *address)
{
    const struct cpu_library *library = map->library;
    size_t slot = ((uintptr_t)address - (uintptr_t)library->shared) / GEMMGRADE_SHARED_SLOT;
    if (slot < library->slot_count && library->slots[slot].start) {
        struct location found = shared_location(map, slot, address);
        if (location_holds(&found, 1))
            return found;
    }
    for (size_t i = 0; i < map->buffer_count; i++)
        if ((uintptr_t)address - (uintptr_t)map->buffers[i].start < map->buffers[i].size)
            return global_location(map, i, address);
    if (memory_is_of_library(map, address))
        return (struct location){.space = MEMORY_OF_LIBRARY};
    return nearest_location(map, address);
}
