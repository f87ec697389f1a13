/* The pairs and their matching lines, for a person or as JSON. */
#pragma once

#include "grader/similar/pairs.h"

#define LISTING_LARGEST (256 * MIB)
#define LISTING_FORMAT "gemmgrade-similar/1"

struct pair_listing {
    const struct phrase_index *index;
    const GArray *pairs; /* of struct pair */
    bool show_code;      /* the text has the matching lines side by side, not just their numbers */
};

/* Appends valid UTF-8 that is safe for a terminal. */
void listing_write(const struct pair_listing *listing, struct buffer *out);

/* NULL if memory ran out. */
cJSON *listing_to_json(const struct pair_listing *listing);
