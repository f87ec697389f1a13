/* The macros of a text, and their expansion: enough of C's rules to read a kernel. */
#pragma once

#include "harness/source/token.h"

#define MACROS_MOST 1024

struct macro {
    const struct token *name;
    bool takes_arguments;
    struct span parameters, body;
    bool expanding;
};

struct macros {
    struct macro items[MACROS_MOST];
    size_t count;
    char pasted[64 * KIB]; /* the text of the tokens that ## made */
    size_t pasted_length;
    size_t work; /* bounded, so that no text takes long */
    int depth;
};

/* `definition` is what follows "#define", and must outlive the table. */
void macros_define(struct macros *macros, struct span definition);
void macros_undefine(struct macros *macros, const struct token *name);

/* NULL if it is not defined. */
struct macro *macros_find(struct macros *macros, const struct token *name);

void macros_expand(struct macros *macros, struct span text, struct tokens *out);
