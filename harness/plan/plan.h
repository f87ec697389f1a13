/* A plan: plain data that says how to compute C at one shape. It has a table of buffers and a list
 * of steps, and names no language and no driver. The supervisor makes it from what the submission
 * asks for, and a worker's back end carries it out. */
#pragma once

#include "harness/source/unit.h"

#include <stdint.h>

#define KERNEL_NAME_SIZE 128
/* In the simulator, a kernel that another calls is named: the caller, this mark, its own name. */
#define CALLEE_MARK "_calling_"
#define PARAMETERS_MOST 32
#define PLAN_BUFFERS_MOST 64
#define PLAN_STEPS_MOST STEPS_MOST
/* The size of constant memory. A buffer that is no larger is taken to hold sizes or counters. */
#define TABLE_BYTES_MOST ((size_t)64 * 1024)

/* The first buffers of every plan. The rest are scratch, which starts every run as garbage. */
enum matrix {
    MATRIX_A,
    MATRIX_B,
    MATRIX_C,
    MATRIX_COUNT
};

struct plan_buffer {
    char name[32];       /* as the student's code has it */
    size_t bytes;        /* a whole number of floats, and perhaps none */
    int line;            /* of the unit, where scratch is asked for; 0 if that is not known */
    bool holds_integers; /* a kernel takes it as a pointer to something other than floats */
    /* If not 0, this is a variable of the program's, which its back end knows by this number. It
     * keeps its contents between runs, and its place in the arena is not used. */
    uint64_t variable;
};

struct geometry {
    int dimensions;
    size_t local[3];  /* 1 in an unused dimension */
    size_t global[3]; /* each a multiple of its local size */
};

enum argument_kind {
    ARGUMENT_BUFFER,
    ARGUMENT_SCALAR,
    ARGUMENT_LOCAL, /* memory that each work-group shares */
};

struct argument {
    enum argument_kind kind;
    size_t buffer; /* its place in the plan's table */
    size_t size;   /* in bytes, of local memory or of the scalar that follows */
    unsigned char bytes[8];
    int64_t offset;   /* in bytes, from the buffer's start; only CUDA has one */
    bool is_constant; /* the kernel reads the buffer as constant memory */
};

enum step_kind {
    STEP_LAUNCH,
    STEP_COPY,
    STEP_FILL,
};

/* Where the first row of a copy or a fill lies in its buffer, and how far apart the rows are. */
struct rows_start {
    size_t offset, pitch;
};

struct step {
    enum step_kind kind;
    int line; /* of the unit, where host code asks for the step; 0 if macros or inference did */

    /* A launch. */
    char kernel[KERNEL_NAME_SIZE];
    uint64_t handle; /* by which a CUDA back end knows the kernel */
    struct geometry geometry;
    struct argument arguments[PARAMETERS_MOST];
    size_t argument_count;
    size_t local_memory_bytes; /* for each work-group, with its local arguments */

    /* A copy or a fill writes a row of `bytes` in buffer `to`. Only CUDA asks for further rows, or
     * for one that is not at the start. */
    size_t to, from, bytes;
    float value;
    struct rows_start to_start, from_start;
    size_t further_rows;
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

/* Whether a launch is given this buffer, or a copy or a fill names it. */
bool step_uses(const struct step *step, size_t buffer);

bool plan_copies_to_c(const struct plan *plan);

struct plan_words {
    char text[KERNEL_NAME_SIZE + 32];
};

/* "C", or "the scratch buffer Bt". */
struct plan_words buffer_shown(const struct plan *plan, size_t buffer);

/* "step 2 (dots)", counted from 1. */
struct plan_words step_shown(const struct plan *plan, size_t step);

/* Opens the finding's summary with the step, and places it at the step's line unless it has a
 * place. A launch that macros declare has no name, so that changes nothing. */
void finding_name_step(struct finding *finding, const struct plan *plan, size_t step,
                       const struct unit *unit);

/* Ends the summary of a race with the place of its other side, if that line of the unit has one. */
void finding_name_other(struct finding *finding, const struct unit *unit, int line);

/* Writes a finding's summary, and is false. */
#define fault_describe(fault, ...) (finding_say(fault, __VA_ARGS__), error_false())

/* Rounds each global size up to whole work-groups. */
void geometry_round_up(struct geometry *geometry);

/* "64×32 work-items in groups of 16×16". */
struct plan_words geometry_shown(const struct geometry *geometry);
