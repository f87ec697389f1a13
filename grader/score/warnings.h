/* Looks over a gradebook for what staff should know before they believe its scores. */
#pragma once

#include "grader/score/book.h"

/* Adds to the book's warnings. `setup_changed` says that the run has results of other cases, limits
 * or devices than it has now. */
void gradebook_add_warnings(const struct gradebook *book, bool setup_changed);
