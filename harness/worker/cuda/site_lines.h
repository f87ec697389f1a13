/* The unit's line for each place in a library's code, from `addr2line`. */
#pragma once

#include "harness/base/error.h"

#include <stddef.h>
#include <stdint.h>

/* Finds the line for each of `count` offsets into the library's code; 0 if it has none. */
bool site_lines_find(const char *library, const uintptr_t *offsets, size_t count, int *lines,
                     struct error *error);

/* Reads what addr2line printed for `count` offsets. */
void site_lines_read(const char *output, size_t count, int *lines);
