/* A submission as a compiler would see it: no comments, no dead #if branches, macros expanded.
 * It is a close reading and not a sure one, so it feeds guesses and advice, and is never the
 * evidence for a verdict. */
#pragma once

#include "harness/source/macro.h"
#include "harness/source/unit.h"

struct code {
    struct unit unit;        /* the tokens' lines are this unit's */
    struct tokens written;   /* before preprocessing */
    struct tokens tokens;    /* after it */
    struct tokens undefined; /* the names that an #if or #ifdef tested while they were no macro */
    struct macros macros;    /* as they stand at the end */
    struct {
        const struct token *name, *meaning;
    } typedefs[128];
    size_t typedef_count;
};

struct function {
    const struct token *name;
    bool is_kernel;
    struct span parameters, body;
};

/* NULL for lack of memory, or if the unit would be too large. */
struct code *code_read(const struct source *source, struct shape shape, struct error *error);
void code_free(struct code *code);

/* Takes tokens up to the end of the next function's definition; false if there is none. */
bool function_take(struct span *rest, struct function *function);

bool code_find_kernel(const struct code *code, const char *name, struct function *kernel);

/* The first call of this name in a function's body, or NULL. */
const struct token *call_find(struct span body, const struct token *name);

/* The first inline assembly, or NULL. */
const struct token *code_assembly(const struct code *code);

/* The name in the macro's last live #define, or NULL. */
const struct token *code_definition(struct code *code, const char *macro);

/* Follows typedefs from `name` to the last word of a built-in type, such as "int" or "float4". */
const struct token *code_resolve_type(const struct code *code, const struct token *name);
