/* The flags of the commands that read a course site's files. */
#pragma once

#include "grader/store/store.h"
#include "harness/base/command.h"

/* clang-format off */
#define ENCODING_FLAG \
    {"--encoding", "NAME", .help = "of sheets and archives' names that are not Unicode; default: the run's"}
/* clang-format on */

/* The encoding that the flag names, or else the run's. */
bool encoding_flag_read(const struct arguments *arguments, const struct store *store,
                        const char **encoding, struct error *error);
