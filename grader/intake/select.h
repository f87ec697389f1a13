/* Picks the kernel out of an attempt's files, with its launch.h and the headers that it includes.
 */
#pragma once

#include "grader/intake/unpack.h"

/* Puts them into `files`, a list of struct stored_file, and settles the attempt's state, source and
 * origin. `skeletons` are as in an intake_request. Only the machine can make it fail.
 */
bool files_select(struct unpacker *unpacker, const char *const *skeletons, GPtrArray *files,
                  struct error *error);
