/* Kernels as a class writes them, and as a copier disguises them. */
#pragma once

#include <stdint.h>

/* A right kernel with its launch. The seed decides its algorithm, its layout in local memory, and
 * how it writes each loop, index and guard. Free it with g_free. */
char *classmate_kernel(uint64_t seed);

enum disguise {
    DISGUISE_SURFACE, /* names, comments, layout, dead #if blocks, macros and spellings */
    DISGUISE_EDITED,  /* those, and other tile sizes, swapped lines, idle lines, an unused function
                       */
};

/* Free it with g_free. */
char *kernel_disguised(const char *kernel, enum disguise disguise, uint64_t seed);
