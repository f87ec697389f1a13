/* A plan: plain data that says how to compute C at one shape. It has a table of buffers and a list
 * of steps, and names no language and no driver. The supervisor makes it from what the submission
 * asks for, and a worker's back end carries it out. */
#pragma once

#include "harness/model/shape.h"

#define KERNEL_NAME_SIZE 128
#define PARAMETERS_MOST 32
#define PLAN_BUFFERS_MOST 3
#define PLAN_STEPS_MOST 1

/* The first buffers of every plan. */
enum matrix {
    MATRIX_A,
    MATRIX_B,
    MATRIX_C,
    MATRIX_COUNT
};

struct plan_buffer {
    size_t floats;
};

struct geometry {
    int dimensions;
    size_t local[3];  /* 1 in an unused dimension */
    size_t global[3]; /* each a multiple of its local size */
};

enum argument_kind {
    ARGUMENT_BUFFER,
    ARGUMENT_SCALAR,
};

struct argument {
    enum argument_kind kind;
    size_t buffer; /* its place in the plan's table */
    size_t size;   /* of a scalar, whose bytes follow */
    unsigned char bytes[8];
};

struct step {
    char kernel[KERNEL_NAME_SIZE];
    struct geometry geometry;
    struct argument arguments[PARAMETERS_MOST];
    size_t argument_count;
    size_t local_memory_bytes; /* for each work-group */
};

struct plan {
    struct shape shape; /* as the kernels are told */
    struct shape asked; /* the same, unless it was padded */
    struct plan_buffer buffers[PLAN_BUFFERS_MOST];
    size_t buffer_count;
    size_t step_count;
    struct step steps[PLAN_STEPS_MOST];
};

struct sides {
    size_t rows, columns;
};
struct sides sides_of(struct shape shape, enum matrix matrix);

/* Starts a plan with A, B and C, and no step. */
void plan_init(struct plan *plan, struct shape shape);

/* Rounds each global size up to whole work-groups. */
void geometry_round_up(struct geometry *geometry);
