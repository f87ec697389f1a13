/* A card for each student on the staff's page: their score, the report on their kernel with its
 * hidden cases, and their source. The page shows one card at a time, when a link leads to it. */
#pragma once

#include "grader/score/gradebook.h"

/* Appends a link to the student's card. */
void card_link(const struct gradebook *book, const struct grade *grade, struct buffer *out);

bool cards_write(const struct gradebook *book, struct buffer *out, struct error *error);
