/* The names in a CUDA file that belong to a library, or to what only a GPU can run. */
#pragma once

#include "harness/base/buffer.h"

/* If the text names something that g++ cannot stand in for, what to call that; otherwise NULL. */
const char *cuda_names_gpu_feature(const char *text);

/* If the text names something from a library that may not be called, its name; otherwise NULL. */
const char *cuda_names_library(const char *text);

/* Appends a declaration of each function, type and constant that the text takes from such a
 * library, in the macros of worker/cuda/runtime/libraries.cuh. Fails only for lack of memory. */
bool cuda_names_declare(const char *text, struct buffer *out, struct error *error);
