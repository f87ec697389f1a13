/* A gradebook as a CSV file of our own, best first. A cell with no value is empty, never zero. */
#pragma once

#include "grader/score/gradebook.h"

void plain_write(const struct gradebook *book, struct buffer *out);
