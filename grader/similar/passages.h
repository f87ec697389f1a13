/* Where two documents match. */
#pragma once

#include "grader/similar/pairs.h"

/* Words that follow each other in one file. */
struct word_range {
    size_t first, last;
};

struct passage {
    struct word_range sides[2];
};

/* An array of struct passage, in the first document's order. No word is matched twice, matches
 * parted by only a small edit are joined, and those made of discounted phrases are left out. */
GArray *passages_find(const struct phrase_index *index, const struct pair *pair);
