#include "harness/check/layout.h"

#define PAGE_BYTES (4 * KIB)

struct sides sides_of(struct shape shape, enum matrix matrix)
{
    return (struct sides){(size_t)(matrix == MATRIX_B ? shape.k : shape.m),
                          (size_t)(matrix == MATRIX_A ? shape.k : shape.n)};
}

struct layout layout_of(struct shape shape)
{
    struct layout layout = {0};
    for (enum matrix matrix = MATRIX_A; matrix < MATRIX_COUNT; matrix++) {
        struct sides sides = sides_of(shape, matrix);
        size_t size = sides.rows * sides.columns * sizeof(float);
        layout.matrices[matrix] = (struct region){layout.size + GUARD_BYTES, size};
        layout.size += (size + 2 * GUARD_BYTES + PAGE_BYTES - 1) / PAGE_BYTES * PAGE_BYTES;
    }
    return layout;
}
