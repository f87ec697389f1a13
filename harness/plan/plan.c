#include "harness/plan/plan.h"

struct sides sides_of(struct shape shape, enum matrix matrix)
{
    return (struct sides){(size_t)(matrix == MATRIX_B ? shape.k : shape.m),
                          (size_t)(matrix == MATRIX_A ? shape.k : shape.n)};
}

void plan_init(struct plan *plan, struct shape shape)
{
    plan->shape = plan->asked = shape;
    plan->step_count = 0;
    plan->buffer_count = MATRIX_COUNT;
    for (enum matrix matrix = MATRIX_A; matrix < MATRIX_COUNT; matrix++) {
        struct sides sides = sides_of(shape, matrix);
        plan->buffers[matrix] = (struct plan_buffer){.floats = sides.rows * sides.columns};
    }
}

void geometry_round_up(struct geometry *geometry)
{
    for (int i = 0; i < 3; i++) {
        size_t local = geometry->local[i];
        geometry->global[i] = (geometry->global[i] + local - 1) / local * local;
    }
}
