/* Rewrites a unit of CUDA for the compiler that is to read it. Every line stays where it was.
 *
 * For either compiler, the body of `main` is emptied, and the headers of libraries give way to
 * stand-ins. Bytes that are not UTF-8 become question marks. For g++, what is not C++ becomes a use
 * of worker/cuda/runtime: launches, dynamic shared memory, launch bounds and assembly. */
#pragma once

#include "harness/base/buffer.h"

/* What the compilers' messages call the unit. */
#define CUDA_UNIT_FILE "unit.cu"

enum cuda_compiler {
    COMPILER_GXX,
    COMPILER_NVCC
};

/* Appends to `out`. Fails only for lack of memory or room. */
bool cuda_text_rewrite(const char *text, enum cuda_compiler compiler, struct buffer *out,
                       struct error *error);
