/* A submission as it travels through the queue, which docs/api.md describes. Pure. */
#pragma once

#include "grader/base/json_tree.h"
#include "grader/store/store.h"
#include "harness/source/source.h"

#define SUBMISSION_FORMAT "gemmgrade-submission"
#define SUBMISSION_VERSION 1
#define SUBMISSION_BODY_LARGEST (2 * SOURCE_LARGEST)
#define SUBMISSION_TOO_LARGE \
    "a submission may have 32 files, of 1,024 KiB in all; send only the kernel and its headers"

struct submission {
    char label[SOURCE_NAME_SIZE]; /* what the student calls the kernel: only ever shown */
    const char *kernel;           /* its name among the files, which we choose */
    GPtrArray *files;             /* of struct stored_file */
};

/* Each of these initialises `submission`; free it whether or not they succeed. Too many files or
 * bytes are the submission's fault, and anything else is the input's. */
bool submission_parse(const char *text, size_t length, struct submission *submission,
                      struct error *error);
bool submission_from_list(const cJSON *files, struct submission *submission, struct error *error);

void submission_free(struct submission *submission);

/* The list that submission_from_list reads. NULL if memory ran out. */
cJSON *submission_to_list(const struct submission *submission);

/* What `sha256sum` prints for the kernel's file. Free it with g_free. */
char *submission_sha256(const struct submission *submission);
