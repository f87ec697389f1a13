/* Finds the pairs of documents that are most alike. */
#pragma once

#include "grader/similar/phrases.h"

/* Pairs less alike than this are never listed. */
#define SIMILARITY_LEAST 0.3

struct pair {
    uint32_t documents[2]; /* places in the list; the first is always of the class */
    float shared;          /* the weight of the phrases that both have */
    float similarity;      /* from 0 to just under 1 */
};

/* An array of at most `most` struct pair, most alike first. The class must come first in the list.
 *
 * Similarity is the shared part of the smaller document, so padding a copy does not hide it. It is
 * scaled down where there is little to share. Once a group of more than four is linked by listed
 * pairs, no more pairs within it are listed: one widely copied kernel cannot push out the rest. */
GArray *pairs_find(const struct phrase_index *index, size_t most);
