/* The state of a work-item that is being traced: its variables, and the cells it has stored to. */
#pragma once

#include "harness/infer/outline.h"
#include "harness/source/expression.h"

#define ARRAY_C 3 /* after A and B; then come the __local arrays */
#define READS_KEPT 32
#define ARRAYS_MOST 18
#define RANK_MOST 4
#define VARIABLES_MOST 512

struct work_item {
    int local_size[3], group_count[3];
    int local[3], group[3];
};

struct trace {
    int stored;           /* how many cells of C */
    int lowest, highest;  /* their indices, if there are any */
    bool lost;            /* it may have stored to others too */
    bool leaves_local;    /* it went outside a __local array */
    bool uses_local;      /* it has such arrays */
    double local_reached; /* how far into them it stored, from 0 to 1, on average */
    int read_count;
    int64_t lines_read[READS_KEPT]; /* the cache lines of its first reads of A and B */
};

struct variable {
    const struct token *name;
    struct value value;
    int stride; /* if it is a pointer, the floats in what it points to; else 0 */
    bool real;  /* its type is not an integer, so its value is never known */
};

struct array {
    int size;               /* in floats */
    int strides[RANK_MOST]; /* by the rank of what is pointed to */
    int first_stamp;
    int reached;
};

struct call_values {
    struct value items[32];
    size_t count;
};

struct tracer {
    struct outline outline;
    struct call_values arguments; /* the kernel's */
    struct evaluator evaluator;
    /* Runs the body of a function that an expression calls, and returns its value. */
    struct value (*call)(struct tracer *tracer, const struct function *function,
                         const struct call_values *arguments);
    size_t constant_count; /* the first variables, which every trace shares */
    long work_left;

    /* The trace under way. */
    struct work_item item;
    struct trace trace;
    struct variable variables[VARIABLES_MOST];
    size_t variable_count;
    struct array arrays[ARRAYS_MOST];
    int array_count;
    struct value returned;
    long steps_left, new_stores;
    int depth;
    uint16_t stamp; /* marks the cells that this trace has stored to */
    int stamp_count;
    uint16_t stamps[];
};

/* Spends `count` steps; false, with the trace lost, if there are none left. */
bool tracer_step(struct tracer *tracer, long count);

/* Notes a load or a store through `pointer`. */
void tracer_access(struct tracer *tracer, struct value pointer, bool stores);

struct variable *variable_find(struct tracer *tracer, const struct token *name);
void variable_add(struct tracer *tracer, struct variable variable);
void variable_set(struct variable *variable, struct value value);
