/* Packs files into an archive. */
#ifndef COURSE_BUNDLE_H
#define COURSE_BUNDLE_H

#include "grader/store/store.h"

enum bundle_format {
    BUNDLE_TAR_GZ,
    BUNDLE_ZIP,
};

/* By the end of the name, in any letter case. */
bool bundle_format_of(const char *path, enum bundle_format *format, struct error *error);

/* Replaces `path` with an archive of the struct stored_file in `files`, each under `folder` ("" for
 * none). A file that starts with "#!" is executable. */
bool bundle_save(const GPtrArray *files, const char *folder, const char *path, struct error *error);

#endif
