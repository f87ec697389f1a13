/* Descriptors that no child inherits by accident. */
#pragma once

#include "harness/base/error.h"

/* Moves a descriptor above the numbers that a worker's are given, and makes it close on exec.
 * Passes on -1, and gives -1 on failure. */
int descriptor_lift(int descriptor);

/* Both ends are lifted. On failure both are -1. */
bool pipe_open(int ends[2], struct error *error);

/* Closes it unless it is -1, and sets it to -1. */
void descriptor_close(int *descriptor);

/* No open descriptor is above this. It allocates, so while other threads run, call it before a
 * fork: one of them may hold the allocator's lock, which nothing in the child would release. */
int descriptors_last(void);

void descriptors_close_range(int first, int last);
