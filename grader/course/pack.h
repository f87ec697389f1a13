/* Packs files into an archive. */
#pragma once

#include "grader/store/store.h"

/* Appends an archive of the struct stored_file in `files`, each under `folder` ("" for none). It is
 * of the kind that the end of `name` says, in any letter case. A file that starts with "#!" is
 * executable. */
bool pack_write(const GPtrArray *files, const char *folder, const char *name, struct buffer *out,
                struct error *error);
