/* What g++, nvcc or the linker said of a CUDA file. */
#pragma once

#include "harness/source/unit.h"

/* As build_log_explain. */
bool cuda_log_explain(const struct unit *unit, const char *log, bool failed, struct result *result,
                      struct error *error);
