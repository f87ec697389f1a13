#include "harness/check/layout.h"

#define PAGE_BYTES (4 * KIB)

static void region_add(struct arena_layout *layout, size_t buffer, size_t size)
{
    layout->buffers[buffer] = (struct region){layout->size + GUARD_BYTES, size};
    layout->size += (size + 2 * GUARD_BYTES + PAGE_BYTES - 1) / PAGE_BYTES * PAGE_BYTES;
}

struct arena_layout layout_of(struct shape shape)
{
    struct arena_layout layout = {0};
    for (enum matrix matrix = MATRIX_A; matrix < MATRIX_COUNT; matrix++) {
        struct sides sides = sides_of(shape, matrix);
        region_add(&layout, matrix, sides.rows * sides.columns * sizeof(float));
    }
    return layout;
}

struct arena_layout layout_of_plan(const struct plan *plan)
{
    struct arena_layout layout = layout_of(plan->shape);
    for (size_t i = MATRIX_COUNT; i < plan->buffer_count; i++)
        region_add(&layout, i, plan->buffers[i].bytes);
    return layout;
}
