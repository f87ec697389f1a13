/* Picks the kernel out of an attempt's files, with its launch.h and the headers that it includes.
 */
#pragma once

#include "grader/intake/unpack.h"

/* Puts them into `files`, a list of struct stored_file, and settles the attempt's state, source and
 * origin. `skeleton` is the text that was handed out, or NULL. Only the machine can make it fail.
 */
bool files_select(struct unpacker *unpacker, const char *skeleton, GPtrArray *files,
                  struct error *error);
