/* Obeys #if, #define and #undef, and expands macros: enough of C's rules to read a kernel. */
#pragma once

#include "harness/source/macro.h"

/* The caller owns all three. Lack of memory is noted in `out`. */
struct preprocessor {
    struct macros *macros;
    struct tokens *out;       /* gains the live text, expanded */
    struct tokens *undefined; /* gains the names that a test met while they were no macro */
};

void preprocess(struct preprocessor *preprocessor, struct span text);

/* Takes tokens up to the end of the next directive, and gives that without its "#". */
bool directive_take(struct span *rest, struct span *directive);
