#include "harness/worker/cuda/cpu/library.h"

#include "harness/base/text.h"
#include "harness/worker/cuda/cpu/threads.h"
#include "harness/worker/cuda/host_code.h"

#include <dlfcn.h>
#include <string.h>

#define DYNAMIC_SHARED "dynamic_shared"
#define SPOILING_BYTE 0x47 /* four of them are the float 51015.28 */

/* Splits the symbol's "function(parameters)::name" in place. */
static struct shared_variable variable_of(const struct library_symbol *symbol, char *shared)
{
    struct shared_variable variable = {shared + symbol->offset, symbol->size, "", symbol->name,
                                       strcmp(symbol->name, DYNAMIC_SHARED) == 0};
    char *colon = strrchr(symbol->name, ':');
    if (colon && colon > symbol->name) {
        colon[-1] = '\0';
        variable.scope = symbol->name;
        variable.name = colon + 1;
    }
    return variable;
}

/* The one variable whose address is known tells where all the thread-local ones begin. */
static void extents_find(struct cpu_library *library, char *dynamic_shared)
{
    for (size_t i = 0; i < library->symbols.count; i++) {
        const struct library_symbol *symbol = &library->symbols.items[i];
        if (!symbol->is_thread_local)
            library->size = MAX_OF(library->size, symbol->offset + symbol->size);
        else if (strcmp(symbol->name, DYNAMIC_SHARED) == 0)
            library->shared = dynamic_shared - symbol->offset;
    }
}

static bool slots_fill(struct cpu_library *library, struct error *error)
{
    for (size_t i = 0; i < library->symbols.count; i++) {
        const struct library_symbol *symbol = &library->symbols.items[i];
        if (!symbol->is_thread_local || symbol->size == 0 ||
            symbol->offset % GEMMGRADE_SHARED_SLOT != 0)
            continue;
        size_t first = symbol->offset / GEMMGRADE_SHARED_SLOT;
        size_t end = first + symbol->size / GEMMGRADE_SHARED_SLOT + 1;
        if (end > SHARED_SLOTS_MOST)
            return error_submission(error, "the file has too many __shared__ variables");
        struct shared_variable variable = variable_of(symbol, library->shared);
        for (size_t slot = first; slot < end; slot++)
            if (slot == first || !library->slots[slot].start)
                library->slots[slot] = variable;
        library->slot_count = MAX_OF(library->slot_count, end);
    }
    return true;
}

bool cpu_library_load(struct cpu_library *library, const char *path, struct gemmgrade_gpu gpu,
                      struct error *error)
{
    symbols_free(&library->symbols);
    memset(library, 0, sizeof *library);
    if (!symbols_list(path, &library->symbols, error) ||
        !host_code_load(path, gpu, &threads_calls, &library->handle, &library->base, error))
        return false;
    struct gemmgrade_place *(*find_place)(void);
    void *(*find_dynamic_shared)(void);
    *(void **)&find_place = dlsym(library->handle, "gemmgrade_find_place");
    *(void **)&find_dynamic_shared = dlsym(library->handle, "gemmgrade_dynamic_shared");
    if (!find_place || !find_dynamic_shared)
        return error_system(error, "%s lacks the harness's part", path);
    library->place = find_place();
    extents_find(library, find_dynamic_shared());
    return slots_fill(library, error);
}

static bool slot_begins_static(const struct cpu_library *library, size_t slot)
{
    const struct shared_variable *variable = &library->slots[slot];
    return variable->start == library->shared + slot * GEMMGRADE_SHARED_SLOT &&
           !variable->is_dynamic;
}

/* A template's name begins with its return type, which its variables' names lack. */
static size_t function_shared_bytes(const struct cpu_library *library, const char *function)
{
    size_t bytes = 0;
    if (text_starts_with(function, "void "))
        function += strlen("void ");
    for (size_t slot = 0; slot < library->slot_count; slot++)
        if (slot_begins_static(library, slot) && strcmp(library->slots[slot].scope, function) == 0)
            bytes += library->slots[slot].size;
    return bytes;
}

size_t cpu_library_shared_bytes(const struct cpu_library *library, uintptr_t kernel)
{
    for (size_t i = 0; i < library->symbols.count; i++) {
        const struct library_symbol *symbol = &library->symbols.items[i];
        if (!symbol->is_thread_local && symbol->offset == kernel && symbol->size > 0)
            return function_shared_bytes(library, symbol->name);
    }
    return 0;
}

size_t cpu_library_shared_bytes_most(const struct cpu_library *library)
{
    size_t most = 0;
    for (size_t slot = 0; slot < library->slot_count; slot++) {
        const struct shared_variable *variable = &library->slots[slot];
        if (!slot_begins_static(library, slot))
            continue;
        /* Variables outside any function may be for different kernels. */
        size_t bytes = strchr(variable->scope, '(')
                           ? function_shared_bytes(library, variable->scope)
                           : variable->size;
        most = MAX_OF(most, bytes);
    }
    return most;
}

void cpu_library_spoil_shared(const struct cpu_library *library, size_t dynamic_bytes)
{
    for (size_t slot = 0; slot < library->slot_count; slot++) {
        const struct shared_variable *variable = &library->slots[slot];
        if (variable->start == library->shared + slot * GEMMGRADE_SHARED_SLOT)
            memset(variable->start, SPOILING_BYTE,
                   variable->is_dynamic ? dynamic_bytes : variable->size);
    }
}
