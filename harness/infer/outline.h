/* What can be read of a kernel without running it: its functions, and the types that it names. */
#pragma once

#include "harness/source/code.h"

#define FUNCTIONS_MOST 64

struct outline {
    const struct code *code;
    struct function kernel; /* its name is NULL if the code has no such kernel */
    struct function functions[FUNCTIONS_MOST];
    size_t function_count;
};

struct type {
    int width; /* in floats */
    bool real; /* it is not an integer */
    bool local;
};

void outline_read(const struct code *code, const char *kernel, struct outline *outline);

/* NULL if there is no function of this name. */
const struct function *outline_function(const struct outline *outline, const struct token *name);

/* Whether the kernel, or a function that it calls, asks for this of a dimension. `functions` are
 * space-separated, such as "get_local_id get_global_id". */
bool outline_asks(const struct outline *outline, const char *functions, int dimension);

/* Takes the words of a type, if `rest` begins with any. */
bool type_take(const struct outline *outline, struct span *rest, struct type *type);

/* The 4 of "float4" or "vstore4"; 1 if the name has no number. */
int name_width(const struct token *name);
