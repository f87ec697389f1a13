/* A submission's text: its kernel, its launch.h, and the headers that they include from its own
 * folder, each decoded to bytes with "\n" line endings. */
#pragma once

#include "harness/model/result.h"
#include "harness/source/include.h"

#define LAUNCH_HEADER "launch.h"
#define SOURCE_FILES_MOST 32
#define SOURCE_LARGEST (1 * MIB) /* all files together */

struct source_file {
    char name[SOURCE_NAME_SIZE]; /* relative to the kernel's folder */
    struct buffer text;
    bool once; /* it is read at most once: launch.h, or a header with #pragma once */
};

struct source {
    enum language_id language;
    char cuda_call[CUDA_CALL_SIZE];              /* the course's, or "" */
    struct source_file files[SOURCE_FILES_MOST]; /* the kernel comes first */
    size_t file_count;
    bool per_shape;              /* it defines SGEMM_PER_SHAPE */
    struct buffer device_macros; /* directives that repeat the device's: see device_macros.h */
};

/* `path` is a kernel file or its folder. No such path is ERROR_INPUT. A file that cannot be a
 * kernel is ERROR_SUBMISSION, and so is a folder with no kernel, which leaves `file_count` 0.
 * Free the source whether or not this succeeds. */
bool source_load(const char *path, struct source *source, struct error *error);

/* The same, but as the assignment sees it: in one of its languages, and with its own headers where
 * the submission lacks them. Of two kernels in a folder, both take the one that was saved last. */
bool source_load_for(const struct assignment *assignment, const char *path, struct source *source,
                     struct error *error);
void source_free(struct source *source);

/* NULL if no file has this name. */
const struct source_file *source_find(const struct source *source, const char *name);

/* Fills the finding's file, line and source. */
void source_locate(const struct source_file *file, int line, struct finding *finding);
