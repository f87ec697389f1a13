/* The functions and variables of a library, with their names as C++ spells them, from `nm`. */
#pragma once

#include "harness/base/buffer.h"

#include <stdint.h>

struct library_symbol {
    char *name;
    uintptr_t offset; /* in the library, or among its thread-local variables */
    size_t size;
    bool is_thread_local;
};

struct library_symbols {
    struct library_symbol *items;
    size_t count;
    struct buffer text; /* which the names point into */
};

/* Initialises `symbols`; free it whether or not this succeeds. */
bool symbols_list(const char *library_path, struct library_symbols *symbols, struct error *error);
/* Cuts `text`, which holds what nm printed, into the items. */
bool symbols_read(struct library_symbols *symbols, struct error *error);
void symbols_free(struct library_symbols *symbols);
