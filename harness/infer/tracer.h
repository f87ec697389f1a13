/* What trace.c, trace_statement.c and trace_operand.c share. Others use trace.h. */
#ifndef INFER_TRACER_H
#define INFER_TRACER_H

#include "harness/infer/trace.h"
#include "harness/source/expression.h"

#define ARRAY_C 1 /* then come the __local arrays */
#define ARRAYS_MOST 16
#define RANK_MOST 4
#define VARIABLES_MOST 512
#define FUNCTIONS_MOST 64
#define TYPEDEFS_MOST 32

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

struct type {
    int width; /* in floats */
    bool real, local;
};

enum flow {
    FLOW_ON,
    FLOW_CONTINUE,
    FLOW_BREAK,
    FLOW_RETURN
};

struct tracer {
    const struct plan *plan;
    const struct signature *signature;
    struct function functions[FUNCTIONS_MOST], kernel;
    size_t function_count;
    struct {
        const struct token *name, *meaning;
    } typedefs[TYPEDEFS_MOST];
    size_t typedef_count, constant_count;
    long work_left;

    /* The trace under way. */
    const struct work_item *item;
    struct trace trace;
    struct evaluator evaluator;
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

/* Takes the words of a type, if `rest` begins with any. */
bool type_take(const struct tracer *tracer, struct span *rest, struct type *type);

/* The 4 of "float4" or "vstore4"; 1 if the name has no number. */
int name_width(const struct token *name);

struct variable *variable_find(struct tracer *tracer, const struct token *name);
void variable_add(struct tracer *tracer, struct variable variable);
void variable_set(struct variable *variable, struct value value);

const struct function *function_find(const struct tracer *tracer, const struct token *name);
struct value function_run(struct tracer *tracer, const struct function *function,
                          const struct value *arguments, size_t count);

/* The evaluator's `operand`; its context is the tracer. */
bool operand_trace(struct evaluator *evaluator, struct value *value);

#endif
