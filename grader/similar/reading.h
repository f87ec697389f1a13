/* Reads a submission as a compiler would, so that comments, layout, macros and dead #if branches
 * make no difference. A branch that some shape or some device would take is not dead. */
#pragma once

#include "grader/similar/words.h"
#include "harness/source/source.h"

#include <glib.h>

/* Of one submission: far more than any real kernel has. */
#define WORDS_MOST 40000

/* Appends to an array of struct word, until that holds WORDS_MOST. A macro's words stand on the
 * line that uses it. It may add to the source's launch.h. */
bool reading_take(struct source *source, GArray *words, struct error *error);
