/* An attempt's source files, in order of how likely each is to be the kernel to grade. */
#pragma once

#include "grader/intake/unpack.h"

struct candidate {
    const struct unpacked_file *file;
    char *name; /* by path_original_name */
    char *folder;
    const struct language *language; /* that it would be graded in */
    bool is_preferred;               /* that is the assignment's first */
    bool is_foreign; /* it is named as a kernel of a language that is not accepted */
    bool is_aside;
    bool has_kernel, has_sgemm;
    bool is_skeleton; /* as it was handed out, but for spaces and line ends */
    bool has_rival;   /* another kernel than the likeliest lies in its folder */
    bool taken;       /* for the caller to set */
};

/* An array of struct candidate, the likeliest first; NULL if the machine failed. */
GArray *candidates_rank(const struct unpacker *unpacker, const char *const *skeletons,
                        struct error *error);

bool could_be_kernel(const struct candidate *candidate);
