#include "harness/check/layout.h"

#define PAGE_BYTES (4 * KIB)

struct arena_layout layout_of(struct shape shape)
{
    struct arena_layout layout = {0};
    for (enum matrix matrix = MATRIX_A; matrix < MATRIX_COUNT; matrix++) {
        struct sides sides = sides_of(shape, matrix);
        size_t size = sides.rows * sides.columns * sizeof(float);
        layout.buffers[matrix] = (struct region){layout.size + GUARD_BYTES, size};
        layout.size += (size + 2 * GUARD_BYTES + PAGE_BYTES - 1) / PAGE_BYTES * PAGE_BYTES;
    }
    return layout;
}
