#include "harness/worker/cuda/allocations.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Linux maps nothing here. A buffer starts 2 GiB into its slot, so that two small ints, side by
 * side among a launch's arguments, never look like a pointer into one. */
#define NOWHERE ((uintptr_t)0x2a00 << 32)
#define SLOT_BYTES ((uintptr_t)1 << 36)
#define SLOT_LEAD ((uintptr_t)1 << 31)
#define POINTER_REACH (256 * MIB) /* a pointer that is so far outside a buffer is still into it */
#define STAGING_LARGEST (1024 * MIB)

static struct allocation on_device[ALLOCATIONS_MOST], on_host[ALLOCATIONS_MOST];
static size_t device_count = MATRIX_COUNT; /* the matrices have the first slots */

static struct allocation *slot_fill(size_t slot, size_t bytes, const void *site)
{
    on_device[slot] = (struct allocation){NOWHERE + slot * SLOT_BYTES + SLOT_LEAD,
                                          MIN_OF(bytes, SLOT_BYTES), site, .is_buffer = true};
    return &on_device[slot];
}

struct allocation *allocation_of_matrix(enum matrix matrix, size_t bytes)
{
    return slot_fill(matrix, bytes, NULL);
}

struct allocation *allocation_on_device(size_t bytes, const void *site)
{
    return device_count < ALLOCATIONS_MOST ? slot_fill(device_count++, bytes, site) : NULL;
}

struct allocation *allocation_of_variable(uint64_t variable, size_t bytes, const void *site)
{
    for (size_t slot = MATRIX_COUNT; slot < device_count; slot++)
        if (on_device[slot].variable == variable)
            return &on_device[slot];
    struct allocation *made = allocation_on_device(bytes, site);
    if (made)
        made->variable = variable;
    return made;
}

void *allocation_on_host(size_t bytes)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE), row = 0;
    void *memory;
    while (row < ALLOCATIONS_MOST && on_host[row].start)
        row++;
    if (row == ALLOCATIONS_MOST || bytes == 0 || bytes > STAGING_LARGEST ||
        posix_memalign(&memory, page, (bytes + page - 1) / page * page) != 0)
        return NULL;
    on_host[row] = (struct allocation){(uintptr_t)memory, .bytes = bytes};
    return memset(memory, 0, bytes);
}

bool allocation_release(void *memory)
{
    struct allocation *found = allocation_find((uintptr_t)memory);
    if (found && !found->is_buffer)
        found->start = 0;
    else if (found)
        found->is_freed = true;
    return found && found->is_buffer;
}

void *allocation_pointer(const struct allocation *allocation)
{
    return (void *)allocation->start; /* NOLINT(performance-no-int-to-ptr) */
}

struct allocation *allocation_find(uintptr_t address)
{
    size_t slot = (address - NOWHERE) / SLOT_BYTES;
    if (address >= NOWHERE && slot < device_count) {
        struct allocation *found = &on_device[slot];
        bool is_near = address + POINTER_REACH >= found->start &&
                       address <= found->start + found->bytes + POINTER_REACH;
        return is_near ? found : NULL;
    }
    for (size_t row = 0; row < ALLOCATIONS_MOST; row++)
        if (on_host[row].start && address - on_host[row].start < on_host[row].bytes)
            return &on_host[row];
    return NULL;
}

struct allocation *allocation_find_buffer(const void *address)
{
    struct allocation *found = allocation_find((uintptr_t)address);
    return found && found->is_buffer ? found : NULL;
}
