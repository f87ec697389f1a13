/* The memory that the supervisor and a worker share. It holds one launch's matrices, and costs
 * only the pages that are touched. */
#pragma once

#include "harness/base/error.h"

#include <stddef.h>

struct arena {
    void *memory; /* NULL if there is none */
    size_t size;
    size_t gathered; /* see arena_gather */
    int descriptor;
};

/* `folder` holds an unnamed file, on systems with no anonymous ones. */
bool arena_create(struct arena *arena, size_t size, const char *folder, struct error *error);
void arena_free(struct arena *arena);

/* Asks Linux to put the first `size` bytes in large pages, which are several times cheaper to touch
 * for the first time, to pin for a GPU and to free. If it will not, they are only slower. */
void arena_gather(struct arena *arena, size_t size);
