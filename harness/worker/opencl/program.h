/* Building an OpenCL program, and asking about it. The functions are those of struct back_end. */
#pragma once

#include "harness/worker/opencl/state.h"

bool opencl_build(void *state, const struct buffer *text, bool unoptimised, struct buffer *log,
                  struct error *error);
bool opencl_record(void *state, struct shape shape, start_notice *notice, struct buffer *record,
                   struct error *error);
bool opencl_describe(void *state, const char *kernel, struct signature *signature,
                     struct error *error);
