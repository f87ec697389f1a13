/* The memory that the supervisor and a worker share. It holds one launch's matrices, and costs
 * only the pages that are touched. */
#pragma once

#include "harness/base/error.h"

#include <stddef.h>

struct arena {
    void *memory; /* NULL if there is none */
    size_t size;
    int descriptor;
};

/* `folder` holds an unnamed file, on systems with no anonymous ones. */
bool arena_create(struct arena *arena, size_t size, const char *folder, struct error *error);
void arena_free(struct arena *arena);
