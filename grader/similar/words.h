/* Reduces OpenCL source to the words that a disguise leaves alone. Comments, layout, dead #if
 * branches, pragmas, braces, parentheses, qualifiers and integer types are gone. */
#ifndef SIMILAR_WORDS_H
#define SIMILAR_WORDS_H

#include "harness/base/error.h"

#include <glib.h>
#include <stdint.h>

/* Of one submission: some fifteen times the longest real kernel. */
#define WORDS_MOST 40000

struct word {
    uint32_t symbol; /* the same for the same word */
    int line;
    uint16_t file;
    bool chosen; /* a name or constant that its author chose: only its repeats mean anything */
};

/* Appends to an array of struct word, until that holds WORDS_MOST. `text` ends with a NUL. */
bool words_append(GArray *words, const char *text, uint16_t file, struct error *error);

#endif
