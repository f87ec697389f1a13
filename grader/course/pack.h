/* Packs files into an archive. */
#pragma once

#include "grader/store/store.h"

enum pack_format {
    PACK_TAR_GZ,
    PACK_ZIP,
};

/* By the end of the name, in any letter case. */
bool pack_format_of(const char *path, enum pack_format *format, struct error *error);

/* Replaces `path` with an archive of the struct stored_file in `files`, each under `folder` ("" for
 * none). A file that starts with "#!" is executable. */
bool pack_save(const GPtrArray *files, const char *folder, const char *path, struct error *error);
