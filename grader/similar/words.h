/* Reduces preprocessed OpenCL to the words that a disguise leaves alone: no braces, parentheses,
 * qualifiers, attributes or integer types, and one spelling where the language has several. */
#pragma once

#include "harness/source/token.h"

#include <stdint.h>

struct word {
    uint32_t symbol; /* the same for the same word */
    bool chosen;     /* a name that its author chose: only its repeats mean anything */
    uint8_t file;
    uint16_t part; /* words of one part follow each other in one file */
    int line;
};

/* Takes the tokens of the next word, sets its `symbol` and `chosen`, and returns the token where it
 * stands. NULL at the end. */
const struct token *word_take(struct span *rest, struct word *word);
