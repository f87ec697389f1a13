/* A gradebook as a CSV file of our own, best first. A cell with no value is empty, never zero. */
#ifndef EXPORT_PLAIN_H
#define EXPORT_PLAIN_H

#include "grader/score/gradebook.h"

void plain_write(const struct gradebook *book, struct buffer *out);

#endif
