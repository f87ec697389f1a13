/* Recognises CUDA in a file that did not build. */
#pragma once

#include "harness/source/code.h"

/* If the code has CUDA words, adds a finding with the OpenCL for each. Fails only for lack of
 * memory. */
bool cuda_explain(const struct code *code, struct result *result, struct error *error);
