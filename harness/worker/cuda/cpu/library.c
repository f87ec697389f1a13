#include "harness/worker/cuda/cpu/library.h"

#include "harness/base/text.h"
#include "harness/worker/cuda/cpu/threads.h"
#include "harness/worker/cuda/host_code.h"
#include "harness/worker/cuda/tool.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#define SYMBOLS_LARGEST (16 * MIB)
#define DYNAMIC_SHARED "dynamic_shared"
#define SPOILING_BYTE 0x47 /* four of them are the float 51015.28 */

/* A line of `nm -f sysv`: name|value|class|type|size|line|section. */
struct symbol {
    char *name;
    uintptr_t value;
    size_t size;
    bool is_thread_local;
};

/* Cuts the text into lines and each line after its name, so that symbol_next can walk it. */
static void symbols_split(struct buffer *symbols)
{
    for (char *line = symbols->data; line && *line;) {
        char *end = line + strcspn(line, "\n");
        char *next = end + (*end == '\n');
        *end = '\0';
        line = next;
    }
}

/* `name` runs on into the rest of its line; `*name_length` says where it ends. */
static bool symbol_next(const struct buffer *symbols, size_t *at, struct symbol *symbol,
                        size_t *name_length)
{
    while (*at < symbols->length) {
        char *line = symbols->data + *at, *fields[6];
        char *end = line + strlen(line);
        size_t found = 0;
        *at = (size_t)(end - symbols->data) + 1;
        for (; end > line && found < COUNT_OF(fields); end--)
            if (end[-1] == '|')
                fields[COUNT_OF(fields) - ++found] = end;
        if (found < COUNT_OF(fields))
            continue;
        while (end > line && end[-1] == ' ')
            end--;
        *name_length = (size_t)(end - line);
        *symbol =
            (struct symbol){line, strtoull(fields[0], NULL, 16), strtoull(fields[3], NULL, 16),
                            text_starts_with(fields[2] + strspn(fields[2], " "), "TLS")};
        return true;
    }
    return false;
}

/* Splits "function(parameters)::name" in place. */
static struct shared_variable variable_of(const struct symbol *symbol, size_t name_length)
{
    struct shared_variable variable = {.size = symbol->size, .scope = "", .name = symbol->name};
    symbol->name[name_length] = '\0';
    char *colon = strrchr(symbol->name, ':');
    if (colon && colon > symbol->name) {
        colon[-1] = '\0';
        variable.scope = symbol->name;
        variable.name = colon + 1;
    }
    variable.is_dynamic = strcmp(symbol->name, DYNAMIC_SHARED) == 0;
    return variable;
}

static bool symbols_read(struct cpu_library *library, char *dynamic_shared, struct error *error)
{
    struct symbol symbol;
    uintptr_t dynamic_offset = 0;
    for (size_t at = 0, length; symbol_next(&library->symbols, &at, &symbol, &length);) {
        if (!symbol.is_thread_local)
            library->size = MAX_OF(library->size, symbol.value + symbol.size);
        if (!symbol.is_thread_local || symbol.size == 0 ||
            symbol.value % GEMMGRADE_SHARED_SLOT != 0)
            continue;
        size_t first = symbol.value / GEMMGRADE_SHARED_SLOT;
        size_t end = first + symbol.size / GEMMGRADE_SHARED_SLOT + 1;
        if (end > SHARED_SLOTS_MOST)
            return error_submission(error, "the file has too many __shared__ variables");
        struct shared_variable variable = variable_of(&symbol, length);
        dynamic_offset = variable.is_dynamic ? symbol.value : dynamic_offset;
        library->shared = dynamic_shared - dynamic_offset;
        variable.start = dynamic_shared + symbol.value; /* until the offset is known */
        for (size_t slot = first; slot < end; slot++)
            if (slot == first || !library->slots[slot].start)
                library->slots[slot] = variable;
        library->slot_count = MAX_OF(library->slot_count, end);
    }
    for (size_t slot = 0; slot < library->slot_count; slot++)
        if (library->slots[slot].start)
            library->slots[slot].start -= dynamic_offset;
    return true;
}

bool cpu_library_load(struct cpu_library *library, const char *path, struct gemmgrade_gpu gpu,
                      struct error *error)
{
    buffer_free(&library->symbols);
    memset(library, 0, sizeof *library);
    library->symbols = buffer_with_cap(SYMBOLS_LARGEST);
    const char *words[] = {"nm", "-C", "-f", "sysv", "--defined-only", path, NULL};
    if (!tool_run(words, &library->symbols, error) || !buffer_check(&library->symbols, error) ||
        !host_code_load(path, gpu, &threads_calls, &library->handle, &library->base, error))
        return false;
    struct gemmgrade_place *(*find_place)(void);
    void *(*find_dynamic_shared)(void);
    *(void **)&find_place = dlsym(library->handle, "gemmgrade_find_place");
    *(void **)&find_dynamic_shared = dlsym(library->handle, "gemmgrade_dynamic_shared");
    if (!find_place || !find_dynamic_shared)
        return error_system(error, "%s lacks the harness's part", path);
    library->place = find_place();
    symbols_split(&library->symbols);
    return symbols_read(library, find_dynamic_shared(), error);
}

static bool slot_begins_static(const struct cpu_library *library, size_t slot)
{
    const struct shared_variable *variable = &library->slots[slot];
    return variable->start == library->shared + slot * GEMMGRADE_SHARED_SLOT &&
           !variable->is_dynamic;
}

/* A template's name begins with its return type, which its variables' names lack. */
static size_t function_shared_bytes(const struct cpu_library *library, const char *function,
                                    size_t length)
{
    size_t bytes = 0;
    if (text_starts_with(function, "void ")) {
        function += strlen("void ");
        length -= strlen("void ");
    }
    for (size_t slot = 0; slot < library->slot_count; slot++)
        if (slot_begins_static(library, slot) && strlen(library->slots[slot].scope) == length &&
            strncmp(library->slots[slot].scope, function, length) == 0)
            bytes += library->slots[slot].size;
    return bytes;
}

size_t cpu_library_shared_bytes(const struct cpu_library *library, uintptr_t kernel)
{
    struct symbol symbol;
    for (size_t at = 0, length; symbol_next(&library->symbols, &at, &symbol, &length);)
        if (!symbol.is_thread_local && symbol.value == kernel && symbol.size > 0)
            return function_shared_bytes(library, symbol.name, length);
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
        size_t length = strlen(variable->scope);
        size_t bytes = strchr(variable->scope, '(')
                           ? function_shared_bytes(library, variable->scope, length)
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
