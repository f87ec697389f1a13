/* The directives that we obey ourselves, since the compiler is given one text and no files. */
#pragma once

#include "harness/source/token.h"

#define SOURCE_NAME_SIZE 128

enum directive_kind {
    DIRECTIVE_INCLUDE,
    DIRECTIVE_ONCE,      /* #pragma once */
    DIRECTIVE_UNROLL,    /* #pragma unroll */
    DIRECTIVE_LINE,      /* would spoil our map of lines */
    DIRECTIVE_BRACKETED, /* a launch macro whose list, in brackets, would be one value */
    DIRECTIVE_HOST,      /* no directive, but a whole host function that has none inside it */
    DIRECTIVE_PER_SHAPE  /* #define SGEMM_PER_SHAPE */
};

struct directive {
    enum directive_kind kind;
    const char *start, *end; /* from the "#" to the end of its last token */
    /* An include's file, relative to the kernel's folder; "" if its name leads out of it. The
     * first is as seen from the including file, the second from the kernel. */
    char names[2][SOURCE_NAME_SIZE];
    const char *operand; /* where the macro of an "#include MACRO" begins; else NULL */
};

/* Finds the next such directive of the file of this name, whose text the lexer is reading. */
bool directive_next(struct lexer *lexer, const char *file, struct directive *directive);

/* Fills the names of an include in the file of this name, from text that begins with "name" or
 * <name>. */
void include_names_fill(const char *file, const char *operand, struct directive *directive);
