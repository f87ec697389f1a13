/* Evaluates C's integer operators over tokens. What cannot be worked out is unknown, never an
 * error. The caller says what names mean. */
#pragma once

#include "harness/source/token.h"

#include <stdint.h>

#define EXPRESSION_DEEPEST 100

struct value {
    bool known;
    int64_t number; /* for a pointer, how many floats it is past the start of its array */
    int array;      /* for a pointer, the caller's number for its array; else 0 */
    int stride;     /* for a pointer, the floats in what it points to */
    int rank;       /* for a pointer, the dimensions of what it points to */
};

struct evaluator {
    struct span rest;
    /* Tried first on every operand: takes it from `rest` and returns true, or takes nothing. */
    bool (*operand)(struct evaluator *evaluator, struct value *value);
    void *context;
    int depth;
};

struct value value_known(int64_t number);

/* `symbol` is a binary operator. */
struct value value_combine(struct value left, const struct token *symbol, struct value right);

/* Each takes as much of `rest` as makes an expression, or a single operand. */
struct value expression_take(struct evaluator *evaluator);
struct value expression_take_operand(struct evaluator *evaluator);

/* Evaluates other tokens with the same meanings; of a list, the last item. */
struct value expression_evaluate(const struct evaluator *evaluator, struct span tokens);
