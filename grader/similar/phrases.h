/* Which documents hold each phrase, and how much sharing it means.
 *
 * A phrase weighs more the fewer of the class have it. One that the skeleton has, or most of the
 * class, weighs nothing. */
#pragma once

#include "grader/similar/document.h"

struct holding {
    uint64_t phrase;
    uint32_t document; /* its place in the list */
    float weight;      /* from 0 to 1 */
};

struct phrase_index {
    const GPtrArray *documents;
    struct holding *holdings; /* by phrase, then by document; no two alike */
    size_t count;
    double *totals;        /* for each document, the weight of its different phrases */
    size_t *common_counts; /* and how many of them weigh nothing, though not the skeleton's */
};

void phrase_index_build(struct phrase_index *index, const GPtrArray *documents);
void phrase_index_free(struct phrase_index *index);

/* The phrase's weight, or 0 if the document at that place does not have it. */
double phrase_index_weight(const struct phrase_index *index, uint64_t phrase, size_t document);

/* Whether the document at that place is nearly all code that most of the class has. */
bool phrase_index_is_common(const struct phrase_index *index, size_t document);
