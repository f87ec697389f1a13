/* Files of the source tree that are compiled into the grader, so that it runs with no data folder.
 * grader.mk lists them. */
#pragma once

#include <stddef.h>

struct builtin_file {
    const char *path; /* from the top of the tree: "reference/baseline/cpu/kernel.cl" */
    size_t size;
    const char *data; /* followed by a NUL */
};

/* Sorted by path; ends with an empty row. */
extern const struct builtin_file builtin_files[];

/* NULL if there is none. */
const struct builtin_file *builtin_find(const char *path);
